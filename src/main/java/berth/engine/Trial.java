package berth.engine;

import static java.util.stream.Collectors.joining;

import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job would get if it were submitted now. Its start is an estimate: no other job comes, and each runs to its
 * time limit.
 *
 * @param grant null if the engine did not say. With no start, it is the least that an idle site would give
 * @param start null where none can be foreseen
 * @param obstacle why there is no start, as a clause; null if there is one
 * @param notes what berth chose for the job
 * @param remarks whatever else a real Slurm said
 */
public record Trial(
        Instant taken,
        @Nullable Grant grant,
        @Nullable Instant start,
        @Nullable String obstacle,
        List<String> notes,
        List<String> remarks) {
    /**
     * On all its nodes together. Null is what the engine did not say.
     *
     * @param nodes as a folded list, such as "gpu[1-2]"
     * @param gpus whole ones, for each type; empty for none
     */
    public record Grant(
            String partition,
            String nodes,
            int nodeCount,
            boolean simulated,
            long cpus,
            @Nullable Memory memory,
            @Nullable List<Gpus> gpus,
            @Nullable Gpus shards,
            @Nullable TimeLimit timeLimit) {}

    public Trial {
        notes = List.copyOf(notes);
        remarks = List.copyOf(remarks);
    }

    public boolean startsAtOnce() {
        return start != null && !start.isAfter(taken);
    }

    /** For {@code --test-only}. */
    public String describe(ZoneId zone) {
        String outlook = start == null || grant == null
                ? "the job would be accepted, but its start cannot be foreseen"
                : "the job would start at %s using %s on %snodes %s in partition %s"
                        .formatted(
                                Times.date(start, zone),
                                Text.count(grant.cpus, "processor"),
                                grant.simulated ? "simulated " : "",
                                grant.nodes,
                                grant.partition);
        return Stream.concat(remarks.stream(), Stream.of(outlook)).collect(joining("\n"));
    }
}

package berth.view.check;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.Trial;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.Times;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a script would get, and when. */
public final class GrantText {
    public static final String START = "start";

    public static final String UNKNOWN = "unknown";

    private GrantText() {}

    public static String of(Trial trial, Request request, ZoneId zone) {
        var text = new StringBuilder(
                request.array() == null
                        ? "The job would get:\n"
                        : "Each of the array's "
                                + Text.count(request.array().indices().size(), "task") + " would get:\n");
        rows(trial, zone).forEach((name, value) -> text.append("  %-10s  %s\n".formatted(name, Text.printable(value))));
        Stream.concat(trial.notes().stream(), trial.remarks().stream())
                .forEach(note ->
                        text.append("  note: ").append(Text.printable(note)).append('\n'));
        return text.toString();
    }

    /** By name, in the order in which they are shown. */
    public static Map<String, String> rows(Trial trial, ZoneId zone) {
        var rows = new LinkedHashMap<String, String>();
        Trial.Grant grant = trial.grant();
        if (grant != null) {
            rows.put("partition", grant.partition());
            rows.put("nodes", grant.nodeCount() + (grant.simulated() ? " simulated: " : ": ") + grant.nodes());
            rows.put("GPUs", gpus(grant));
            rows.put("CPUs", Long.toString(grant.cpus()));
            rows.put("memory", grant.memory() == null ? UNKNOWN : grant.memory().toString());
            rows.put(
                    "time limit",
                    grant.timeLimit() == null
                            ? UNKNOWN
                            : grant.timeLimit().duration().map(Times::full).orElse("none"));
        }
        rows.put(START, start(trial, zone));
        return rows;
    }

    private static String gpus(Trial.Grant grant) {
        if (grant.shards() != null) {
            return Text.count(grant.shards().count(), "shard")
                    + (grant.shards().type() == null
                            ? ""
                            : " of " + grant.shards().type());
        }
        if (grant.gpus() == null) {
            return UNKNOWN;
        }
        return grant.gpus().isEmpty()
                ? "none"
                : grant.gpus().stream()
                        .map(gpus -> gpus.count() + (gpus.type() == null ? "" : " x " + gpus.type()))
                        .collect(joining(", "));
    }

    private static String start(Trial trial, ZoneId zone) {
        if (trial.start() == null) {
            return "cannot be foreseen: " + trial.obstacle();
        }
        return trial.startsAtOnce()
                ? "now"
                : "about " + Times.date(trial.start(), zone) + ", in "
                        + Quantities.briefDuration(Duration.between(trial.taken(), trial.start()))
                        + ", if each job ahead runs to its time limit";
    }
}

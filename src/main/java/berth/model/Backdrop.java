package berth.model;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What makes a simulated site look lived in: other people's jobs, and nodes that are drained or reserved. */
public record Backdrop(List<Load> loads, List<Drained> drains, List<Reserved> reservations) {
    public static final Backdrop NONE = new Backdrop(List.of(), List.of(), List.of());

    /** Owns the jobs and the drains. No real account has so high an id. */
    public static final User USER = new User("background", 4_294_967_294L, "background", 4_294_967_294L);

    /**
     * Jobs that hold the same on each of these nodes, and run no process. Their time limits are spread evenly from
     * {@code time} to {@code longestTime}.
     *
     * @param cpus null for all of a node's
     * @param memory null for the same part of a node's as of its CPUs
     * @param gpus null for the same part likewise, rounded down
     */
    public record Load(
            String partition,
            List<String> nodes,
            int nodesPerJob,
            @Nullable Integer cpus,
            @Nullable Memory memory,
            @Nullable Integer gpus,
            TimeLimit time,
            TimeLimit longestTime) {
        public Load {
            nodes = List.copyOf(nodes);
        }

        public int jobCount() {
            return Math.ceilDiv(nodes.size(), nodesPerJob);
        }

        public List<String> nodesOf(int job) {
            return nodes.subList(job * nodesPerJob, Math.min(nodes.size(), (job + 1) * nodesPerJob));
        }

        public TimeLimit timeOf(int job) {
            long spread = longestTime.minutes() - time.minutes();
            return new TimeLimit(time.minutes() + spread * job / Math.max(1, jobCount() - 1));
        }

        /** In whole cores, as any job's. */
        public Share shareOf(Node node) {
            int all = node.cores().size();
            int cores = cpus == null ? all : Math.ceilDiv(cpus, node.threadsPerCore());
            List<Integer> held = node.cores().stream()
                    .limit(cores)
                    .flatMap(core -> core.cpus().stream())
                    .toList();
            return new Share(
                    node.name(),
                    1,
                    held,
                    memory == null ? node.memory().times(cores).dividedBy(all) : memory,
                    node.devices().subList(0, gpus == null ? node.devices().size() * cores / all : gpus),
                    0);
        }
    }

    /** As in {@link Upkeep.Drain}. */
    public record Drained(List<String> nodes, boolean down, boolean silent, String reason) {
        public Drained {
            nodes = List.copyOf(nodes);
        }
    }

    /** A reservation that anyone may name. */
    public record Reserved(String name, List<String> nodes, TimeLimit time) {
        public Reserved {
            nodes = List.copyOf(nodes);
        }
    }

    public Backdrop {
        loads = List.copyOf(loads);
        drains = List.copyOf(drains);
        reservations = List.copyOf(reservations);
    }

    /** Whether this is a background job: one that is simulated, has no process, and completes at its time limit. */
    public static boolean includes(Job job) {
        return job.origin().user().equals(USER);
    }

    /** Until the last of its jobs and reservations has ended. */
    public Duration length() {
        return Duration.ofMinutes(Stream.concat(
                        loads.stream().map(Load::longestTime),
                        reservations.stream().map(Reserved::time))
                .mapToLong(TimeLimit::minutes)
                .max()
                .orElse(0));
    }
}

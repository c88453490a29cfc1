package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Reservation;
import berth.model.Share;
import berth.model.Site;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A node, what jobs hold on it and what keeps others off it, in Slurm's words.
 *
 * @param reservations those that have it now
 */
public record NodeUse(
        Node node,
        List<Share> shares,
        boolean completing,
        Optional<Upkeep.Drain> drain,
        List<Reservation> reservations) {
    /** In the order in which Slurm sorts them. */
    public enum Base {
        DOWN(1),
        IDLE(2),
        ALLOCATED(3),
        MIXED(4);
        private final int weight;

        Base(int weight) {
            this.weight = weight;
        }
    }

    /** Each outweighs, in sorting, every base state and the flags before it. */
    public enum Flag {
        RESERVED(8),
        DRAIN(16),
        COMPLETING(32),
        NOT_RESPONDING(64),
        MAINTENANCE(128);
        private final int weight;

        Flag(int weight) {
            this.weight = weight;
        }
    }

    /** The one word that sinfo makes of a base state and its flags. */
    public enum State {
        MAINT("maint"),
        DRAINING("drng"),
        DRAINED("drain"),
        DOWN("down"),
        COMPLETING("comp"),
        ALLOCATED("alloc"),
        MIXED("mix"),
        RESERVED("resv"),
        IDLE("idle");

        private final String compact;

        State(String compact) {
            this.compact = compact;
        }

        public String compact() {
            return compact;
        }

        public String spelled() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Every node of the site, in its order. {@code jobs} has at least those that hold resources. */
    public static List<NodeUse> of(Site site, List<Job> jobs, Upkeep upkeep, Instant now) {
        var shares = new HashMap<String, List<Share>>();
        var completing = new HashSet<String>();
        for (Job job : jobs) {
            if (job.state().holdsResources()) {
                Allocation held = job.allocation().orElseThrow();
                held.shares()
                        .forEach(share -> shares.computeIfAbsent(share.node(), _ -> new ArrayList<>())
                                .add(share));
                completing.addAll(job.state() == JobState.COMPLETING ? held.nodes() : List.of());
            }
        }
        var reserved = new HashMap<String, List<Reservation>>();
        for (Reservation reservation : upkeep.reservations()) {
            if (reservation.isActive(now)) {
                reservation
                        .nodes()
                        .forEach(name -> reserved.computeIfAbsent(name, _ -> new ArrayList<>())
                                .add(reservation));
            }
        }
        return site.nodes().stream()
                .map(node -> new NodeUse(
                        node,
                        shares.getOrDefault(node.name(), List.of()),
                        completing.contains(node.name()),
                        upkeep.drain(node.name()),
                        reserved.getOrDefault(node.name(), List.of())))
                .toList();
    }

    public int cpus() {
        return shares.stream().mapToInt(share -> share.cpus().size()).sum();
    }

    public Memory memory() {
        return shares.stream().map(Share::memory).reduce(Memory.NONE, Memory::plus);
    }

    public boolean responds() {
        return drain.filter(Upkeep.Drain::silent).isEmpty();
    }

    public Base base() {
        if (drain.filter(Upkeep.Drain::down).isPresent()) {
            return Base.DOWN;
        }
        return shares.isEmpty() ? Base.IDLE : cpus() < node.cpuCount() ? Base.MIXED : Base.ALLOCATED;
    }

    public Set<Flag> flags() {
        Set<Flag> flags = EnumSet.noneOf(Flag.class);
        if (!reservations.isEmpty()) {
            flags.add(Flag.RESERVED);
        }
        if (drain.filter(it -> !it.down()).isPresent()) {
            flags.add(Flag.DRAIN);
        }
        if (!responds()) {
            flags.add(Flag.NOT_RESPONDING);
        }
        if (completing) {
            flags.add(Flag.COMPLETING);
        }
        if (reservations.stream().anyMatch(reservation -> reservation.flags().contains("MAINT"))) {
            flags.add(Flag.MAINTENANCE);
        }
        return flags;
    }

    public State state() {
        Set<Flag> flags = flags();
        if (flags.contains(Flag.DRAIN)) {
            return shares.isEmpty() ? State.DRAINED : State.DRAINING;
        }
        return switch (base()) {
            case DOWN -> State.DOWN;
            case ALLOCATED -> completing ? State.COMPLETING : State.ALLOCATED;
            case MIXED -> completing ? State.COMPLETING : State.MIXED;
            case IDLE ->
                flags.contains(Flag.MAINTENANCE)
                        ? State.MAINT
                        : flags.contains(Flag.RESERVED) ? State.RESERVED : State.IDLE;
        };
    }

    /** "mix", or "drain*" for a node that does not respond. */
    public String compactState() {
        return state().compact() + mark();
    }

    /** "mixed", or "drained*". */
    public String spelledState() {
        return state().spelled() + mark();
    }

    /** Where sinfo sorts its state. */
    public int rank() {
        return base().weight + flags().stream().mapToInt(flag -> flag.weight).sum();
    }

    /** As scontrol writes it: "MIXED+DRAIN". */
    public String completeState() {
        return Stream.concat(
                        Stream.of(base().name()),
                        flags().stream().map(Flag::name).sorted())
                .collect(joining("+"));
    }

    /** "gpu:a100:4,shard:a100:16", or "(null)". */
    public String gres() {
        var kinds = new StringJoiner(",").setEmptyValue("(null)");
        GpuText.byKind(node.devices()).forEach((kind, devices) -> kinds.add(kind + ":" + devices.size()));
        if (node.shardsPerGpu() > 0) {
            GpuText.byKind(node.devices())
                    .forEach((kind, devices) -> kinds.add(asShard(kind) + ":" + devices.size() * node.shardsPerGpu()));
        }
        return kinds.toString();
    }

    /** "gpu:a100:2(IDX:0-1)". */
    public String gresUsed() {
        Set<String> held = shares.stream()
                .flatMap(share -> share.wholeDevices().stream())
                .map(Device::id)
                .collect(Collectors.toSet());
        var kinds = new StringJoiner(",").setEmptyValue("gpu:0");
        GpuText.byKind(node.devices()).forEach((kind, devices) -> {
            List<Device> busy = devices.stream()
                    .filter(device -> held.contains(device.id()))
                    .toList();
            kinds.add(
                    kind.equals("gpu")
                            ? "gpu:" + busy.size()
                            : kind + ":" + busy.size() + "(IDX:" + (busy.isEmpty() ? "N/A" : GpuText.ranges(busy))
                                    + ")");
        });
        if (node.shardsPerGpu() > 0) {
            GpuText.byKind(node.devices())
                    .forEach((kind, devices) -> kinds.add(asShard(kind) + ":" + shardsHeldOf(devices)));
        }
        return kinds.toString();
    }

    private String mark() {
        return responds() ? "" : "*";
    }

    private int shardsHeldOf(List<Device> devices) {
        Set<String> ids = devices.stream().map(Device::id).collect(Collectors.toSet());
        return shares.stream()
                .filter(share -> share.devices().stream().anyMatch(device -> ids.contains(device.id())))
                .mapToInt(Share::shards)
                .sum();
    }

    private static String asShard(String kind) {
        return "shard" + kind.substring("gpu".length());
    }
}

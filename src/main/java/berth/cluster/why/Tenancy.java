package berth.cluster.why;

import berth.cluster.load.GresUsed;
import berth.cluster.load.NodeLoad;
import berth.engine.NodeList.Use;
import berth.model.Allocation;
import berth.model.Device;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Deals what the nodes say is in use to the jobs that run on them, so that a forecast starts from just what is free.
 * What is left over belongs to jobs that the user cannot see.
 */
final class Tenancy {
    /** What is in use on one node, and has not been dealt yet. */
    private static final class Room {
        final Node node;
        final Deque<Integer> cpus = new ArrayDeque<>();
        final List<Device> held = new ArrayList<>();
        final List<Device> shared = new ArrayList<>();
        long mebibytes;
        int sharers;

        Room(NodeLoad load) {
            node = load.node();
            mebibytes = load.memory().mebibytes();
            node.cores().stream()
                    .flatMap(core -> core.cpus().stream())
                    .limit(load.cpus())
                    .forEach(cpus::add);
            GresUsed used = load.gpus();
            for (Device device : node.devices()) {
                if (used.use(device) != Use.IDLE) {
                    (used.use(device) == Use.SHARED ? shared : held).add(device);
                }
            }
        }

        List<Device> heldOfType(Holding job) {
            List<Device> typed = GresUsed.ofType(node, job.gpuType());
            return held.stream().filter(typed::contains).toList();
        }

        Share take(Holding job, long cpuCount, long memory, long gpus) {
            List<Integer> taken = Stream.generate(cpus::remove).limit(cpuCount).toList();
            mebibytes -= memory;
            if (job.shards() > 0 && !shared.isEmpty()) {
                Device device = shared.get(sharers++ % shared.size());
                return new Share(node.name(), 1, taken, new Memory(memory), List.of(device), job.shards());
            }
            List<Device> devices = heldOfType(job).stream().limit(gpus).toList();
            held.removeAll(devices);
            return new Share(node.name(), 1, taken, new Memory(memory), devices, 0);
        }

        Optional<Share> rest() {
            List<Device> devices =
                    Stream.concat(held.stream(), shared.stream().skip(sharers)).toList();
            return cpus.isEmpty() && devices.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Share(node.name(), 1, List.copyOf(cpus), new Memory(mebibytes), devices, 0));
        }
    }

    private final Map<String, Room> rooms = new LinkedHashMap<>();

    Tenancy(List<NodeLoad> loads) {
        loads.forEach(load -> rooms.put(load.node().name(), new Room(load)));
    }

    /** Seat the jobs that have one node first, since their parts are certain. Empty if none of its nodes is known. */
    Optional<Allocation> seat(Holding job) {
        List<Room> own = job.nodes().stream()
                .flatMap(name -> Stream.ofNullable(rooms.get(name)))
                .toList();
        long[] cpus = deal(job, job.cpus(), own, room -> room.cpus.size());
        long[] memory = deal(job, job.memory().mebibytes(), own, room -> room.mebibytes);
        long[] gpus = deal(job, job.gpus(), own, room -> room.heldOfType(job).size());
        var shares = new ArrayList<Share>();
        for (int i = 0; i < own.size(); i++) {
            shares.add(own.get(i).take(job, cpus[i], memory[i], gpus[i]));
        }
        return shares.isEmpty() ? Optional.empty() : Optional.of(new Allocation(shares));
    }

    /** Once all that the user can see are seated. */
    Optional<Allocation> unseen() {
        List<Share> shares =
                rooms.values().stream().flatMap(room -> room.rest().stream()).toList();
        return shares.isEmpty() ? Optional.empty() : Optional.of(new Allocation(shares));
    }

    /** Evenly as far as each node has that much, and the rest wherever there is more. */
    private static long[] deal(Holding job, long total, List<Room> rooms, ToLongFunction<Room> left) {
        long[] parts = new long[rooms.size()];
        long rest = total;
        for (int i = 0; i < parts.length; i++) {
            parts[i] = Math.min(job.evenPart(total, i), left.applyAsLong(rooms.get(i)));
            rest -= parts[i];
        }
        for (int i = 0; i < parts.length && rest > 0; i++) {
            long more = Math.min(rest, left.applyAsLong(rooms.get(i)) - parts[i]);
            parts[i] += more;
            rest -= more;
        }
        return parts;
    }
}

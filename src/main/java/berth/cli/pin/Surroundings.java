package berth.cli.pin;

import berth.device.Backend;
import berth.device.SysfsDevice;
import berth.model.Caller;
import berth.model.Core;
import berth.model.Device;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import berth.pin.Ancestor;
import berth.pin.Cell;
import berth.pin.DeviceMasks;
import berth.pin.Launcher;
import berth.pin.NodeView;
import berth.pin.Pinning;
import berth.pin.Rank;
import berth.pin.SimulatedNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what this process has around it: the kernel's files, or in a rehearsal its simulated node. */
final class Surroundings {
    /** Names a copy of another machine's /sys, /proc and /dev, which is planned for like a simulated node. */
    private static final String ROOT = "BERTH_FSROOT";

    private static final String NODE_NAME = "SLURMD_NODENAME";
    private static final int MOST_ANCESTORS = 16;

    private final Caller caller;

    Surroundings(Caller caller) {
        this.caller = caller;
    }

    Rank rank() {
        boolean isLaunched = Stream.of(Launcher.values())
                .anyMatch(each -> caller.variable(each.rankVariable()).isPresent());
        return isLaunched ? Rank.of(caller.environment(), ancestors()) : Rank.ALONE;
    }

    Pinning pinning(Rank rank, Cell.@Nullable Kind kind, boolean masked) {
        Map<String, String> environment = environment(rank);
        Optional<Machine> copy = caller.variable(ROOT).map(this::copy);
        String description = environment.getOrDefault(SimulatedNode.VARIABLE, "");
        if (copy.isPresent() || description.isEmpty()) {
            return Pinning.of(read(copy.orElse(Machine.THIS), copy.isPresent()), rank, environment, kind, masked);
        }
        NodeView simulated = SimulatedNode.read(description);
        Set<Device.Maker> real = simulated.devices().isEmpty() ? Set.of() : Backend.installed(Machine.THIS.root());
        if (simulated.devices().stream().map(Device::maker).noneMatch(real::contains)) {
            return Pinning.of(simulated, rank, environment, kind, masked);
        }
        environment.keySet().removeAll(DeviceMasks.VARIABLES);
        Pinning pinning = Pinning.of(simulated, rank, environment, kind, masked);
        return pinning.withPlaces(
                        pinning.places().stream().map(Pinning.Place::unmasked).toList())
                .noting(List.of("The masks stay as they are, to keep the rehearsal off this machine's own devices."));
    }

    /**
     * The mpirun of MPICH and of Intel MPI copies its own node's variables over those of every rank. What the job has
     * on another node is then left only in the variables of the daemon there.
     */
    private Map<String, String> environment(Rank rank) {
        var environment = new HashMap<>(caller.environment());
        Ancestor starter = rank.launcher() == Launcher.HYDRA ? rank.starter() : null;
        Map<String, String> daemons = starter == null ? Map.of() : starter.environment();
        boolean isCopied =
                daemons.containsKey(NODE_NAME) && !Objects.equals(daemons.get(NODE_NAME), environment.get(NODE_NAME));
        daemons.forEach((name, value) -> {
            if (name.equals(SimulatedNode.VARIABLE)
                    || (isCopied && (name.startsWith("SLURM_") || DeviceMasks.VARIABLES.contains(name)))) {
                environment.put(name, value);
            }
        });
        return environment;
    }

    private Machine copy(String folder) {
        Path root = Disk.path(caller.absolute(folder));
        if (!Files.exists(root.resolve("proc/self/status"))) {
            throw new Problem(ROOT + " names " + Text.shownWord(folder) + ", which has no proc/self/status; unset it");
        }
        return new Machine(root);
    }

    private NodeView read(Machine machine, boolean simulated) {
        List<SysfsDevice> found = SysfsDevice.all(machine.root(), caller.environment());
        List<Core> cores = machine.allowedCores();
        if (cores.isEmpty()) {
            throw new Problem("none of this process's CPUs is online, according to "
                    + machine.root().resolve("sys"));
        }
        OptionalLong quota = machine.cpuQuota();
        return new NodeView(
                machine.hostName(),
                simulated,
                machine.topology()
                        .withSlots(found.stream()
                                .map(each -> each.slot(machine.root()))
                                .toList()),
                found.stream().map(SysfsDevice::device).toList(),
                cores,
                quota.isPresent() ? Math.clamp(quota.getAsLong(), 1, Integer.MAX_VALUE) : null);
    }

    /** From the parent up. */
    private static List<Ancestor> ancestors() {
        Machine machine = Machine.THIS;
        return Stream.iterate(machine.parentOf("self"), Optional::isPresent, pid -> pid.flatMap(machine::parentOf))
                .limit(MOST_ANCESTORS)
                .flatMap(Optional::stream)
                .map(pid -> new Ancestor(
                        machine.variablesOf(pid), machine.cpusOf(pid).size()))
                .takeWhile(ancestor -> ancestor.cpus() > 0)
                .toList();
    }
}

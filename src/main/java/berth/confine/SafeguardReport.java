package berth.confine;

import static berth.confine.Safeguard.Strength.BROKEN;
import static berth.confine.Safeguard.Strength.ENFORCED;
import static berth.confine.Safeguard.Strength.ON_TRUST;
import static java.util.stream.Collectors.joining;

import berth.device.Card;
import berth.model.Confinement;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Says what holds a job that starts now. */
record SafeguardReport(Confinement settings, UsableCgroups usable, List<Card> cards, List<String> fenceFaults) {
    List<Safeguard> safeguards() {
        var all =
                new ArrayList<>(List.of(new Safeguard("time", ENFORCED, "by each step's shepherd"), cores(), memory()));
        swap().ifPresent(all::add);
        all.add(processes());
        if (!cards.isEmpty()) {
            all.add(gpus());
        }
        if (!cards.isEmpty() || settings.fence() != null) {
            all.add(fence());
        }
        return all;
    }

    private Safeguard cores() {
        return of(
                "cores", CgroupController.CPUSET, "a job runs only on its own", "a job could widen its affinity mask");
    }

    private Safeguard memory() {
        if (settings.memory() == Confinement.MemoryRule.NEVER) {
            return new Safeguard("memory", ON_TRUST, "it is only counted, as local.toml says");
        }
        String rule = settings.memory() == Confinement.MemoryRule.ALWAYS
                ? "a job that goes over its memory ends as OUT_OF_MEMORY"
                : "a job that asked for memory and goes over it ends as OUT_OF_MEMORY, and a default is only counted";
        return of("memory", CgroupController.MEMORY, rule, rule + ", but berth looks only every 3 s");
    }

    /** Only worth a line where the limit on memory has this gap. */
    private Optional<Safeguard> swap() {
        boolean hasSwap = Disk.read(Path.of("/proc/swaps")).orElse("").lines().count() > 1;
        return hasSwap && !usable.limitsSwap() && settings.memory() != Confinement.MemoryRule.NEVER
                ? Optional.of(new Safeguard("swap", ON_TRUST, "what a job has in swap is not counted"))
                : Optional.empty();
    }

    private Safeguard processes() {
        String most = settings.maxProcesses() == null
                ? Confiner.PROCESSES_PER_CPU + " processes and threads for each CPU, and " + Confiner.MOST_PROCESSES
                        + " in all"
                : settings.maxProcesses() + " processes and threads";
        return of(
                "processes", CgroupController.PIDS, "a job has at most " + most, "only ulimit -u bounds a job's forks");
    }

    private Safeguard gpus() {
        var files = new DeviceFiles(settings.deviceRoot(), cards);
        String unguarded = indices(card -> !files.canGuard(card));
        if (usable.parentWith(CgroupController.DEVICES).isPresent() && !unguarded.isEmpty()) {
            return new Safeguard(
                    "gpus",
                    ON_TRUST,
                    "no device file is known for GPU " + unguarded
                            + ", so any job could open such a GPU, and a job that holds one could open all");
        }
        return of(
                "gpus",
                CgroupController.DEVICES,
                "a job can open only its own, numbered from 0; shards of one GPU are not kept apart",
                "a job that changes its mask could use another's");
    }

    private Safeguard fence() {
        Confinement.Fence fence = settings.fence();
        if (fence == null || fence.cgroups().isEmpty()) {
            return new Safeguard("outsiders", ON_TRUST, "a process outside jobs can open any GPU");
        }
        if (!fenceFaults.isEmpty()) {
            return new Safeguard("outsiders", BROKEN, String.join("; ", fenceFaults));
        }
        var files = new DeviceFiles(settings.deviceRoot(), cards);
        String open = indices(card -> settings.leavesOpen(card.device()) || !files.canGuard(card));
        return new Safeguard(
                "outsiders",
                ENFORCED,
                "processes in %s can open %s; those elsewhere, such as Docker's containers, can open any"
                        .formatted(
                                String.join(" and ", fence.cgroups()), open.isEmpty() ? "no GPU" : "only GPU " + open));
    }

    private Safeguard of(String subject, CgroupController controller, String with, String without) {
        return usable.parentWith(controller)
                .map(parent -> new Safeguard(subject, ENFORCED, with + " (cgroup v" + (parent.unified() ? 2 : 1) + ")"))
                .orElseGet(() -> new Safeguard(
                        subject, ON_TRUST, without + " (" + usable.obstacles().get(controller) + ")"));
    }

    private String indices(Predicate<Card> wanted) {
        return cards.stream()
                .filter(wanted)
                .map(card -> Integer.toString(card.device().index()))
                .collect(joining(","));
    }
}

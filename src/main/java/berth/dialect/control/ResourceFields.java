package berth.dialect.control;

import static berth.dialect.control.JobFields.with;

import berth.model.Gpus;
import berth.model.Memory;
import berth.model.Resources;
import berth.slurm.Counts;
import berth.slurm.Denial;
import berth.slurm.Sizes;
import berth.slurm.option.Arguments;
import berth.slurm.option.GpuOptions;
import berth.slurm.option.JobOptions;
import java.util.List;
import java.util.function.UnaryOperator;

/** Those of the {@link JobFields} that count nodes, tasks, CPUs, memory and GPUs. */
final class ResourceFields {
    private ResourceFields() {}

    static UnaryOperator<Resources> editFor(String key, Assignment field) {
        return switch (key) {
            case "numnodes", "reqnodes" -> with(Counts.nodes(field.value()), Resources::withNodes);
            case "numtasks" -> with(field.number("NumTasks", 1), Resources::withTasks);
            case "taskspernode" -> with(field.number("TasksPerNode", 1), Resources::withTasksPerNode);
            case "cpuspertask" ->
                with(
                        field.number("CPUsPerTask", 1),
                        (resources, cpus) -> resources.withCpusPerGpu(null).withCpusPerTask(cpus));
            case "mincpusnode" -> with(field.number("MinCPUsNode", 1), Resources::withCpusPerNode);
            case "numcpus" ->
                with(
                        field.number("NumCPUs", 1),
                        (resources, cpus) -> resources.withCpusPerNode(Math.ceilDiv(cpus, resources.leastNodes())));
            case "minmemorynode" ->
                with(
                        memory("MinMemoryNode", field),
                        (resources, size) -> withoutMemory(resources).withMemoryPerNode(size));
            case "minmemorycpu" ->
                with(
                        memory("MinMemoryCPU", field),
                        (resources, size) -> size.equals(Memory.NONE)
                                ? withoutMemory(resources).withMemoryPerNode(size)
                                : withoutMemory(resources).withMemoryPerCpu(size));
            case "oversubscribe" -> with(isExclusive(field), Resources::withExclusive);
            case "gres", "trespernode" -> resources -> withGres(resources, field.value());
            default -> throw new IllegalArgumentException("not a field: " + key);
        };
    }

    private static Memory memory(String name, Assignment field) {
        return Sizes.tryParse(field.value())
                .orElseThrow(() -> field.invalid(name, "give megabytes, or a size such as 16G"));
    }

    private static Resources withoutMemory(Resources resources) {
        return resources
                .with()
                .memoryPerNode(null)
                .memoryPerCpu(null)
                .memoryPerGpu(null)
                .build();
    }

    private static Resources withGres(Resources resources, String gres) {
        Arguments option = JobOptions.SBATCH.parse(List.of("--gres=" + (gres.isEmpty() ? "none" : gres)));
        Gpus gpus =
                GpuOptions.perNode(option).filter(wanted -> wanted.count() > 0).orElse(null);
        Gpus shards =
                GpuOptions.shards(option).filter(wanted -> wanted.count() > 0).orElse(null);
        if (resources.gpusInAll() != null || resources.gpusPerTask() != null || (gpus != null && shards != null)) {
            throw new Denial(
                    Denial.GRES, "Gres must be the job's only count of GPUs; submit it again to change another");
        }
        return resources
                .with()
                .gpusPerNode(gpus)
                .byGres(gpus != null)
                .shards(shards)
                .build();
    }

    private static boolean isExclusive(Assignment field) {
        if (!field.value().matches("(?i)y(es)?|no?|ok|[01]")) {
            throw field.invalid("OverSubscribe", "give NO for whole nodes, or OK to share them");
        }
        return field.value().matches("(?i)no?|0");
    }
}

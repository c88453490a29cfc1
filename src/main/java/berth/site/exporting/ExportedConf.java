package berth.site.exporting;

import static java.util.stream.Collectors.joining;

import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Site;
import berth.site.Omissions;
import berth.slurm.HostList;
import berth.slurm.Times;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A site's slurm.conf. */
record ExportedConf(Site site, Omissions omissions) {
    private static final Pattern PLAIN_PATH = Pattern.compile("[\\w./+-]+");

    private static final String DAEMONS = """
            SlurmUser=slurm
            StateSaveLocation=/var/lib/slurm/slurmctld
            SlurmdSpoolDir=/var/lib/slurm/slurmd
            SlurmctldPidFile=/run/slurmctld.pid
            SlurmdPidFile=/run/slurmd.pid
            SlurmctldLogFile=/var/log/slurm/slurmctld.log
            SlurmdLogFile=/var/log/slurm/slurmd.log
            ReturnToService=2

            # Each job is held to its own cores, memory and GPUs, as cgroup.conf says.
            ProctrackType=proctrack/cgroup
            TaskPlugin=task/cgroup,task/affinity
            JobAcctGatherType=jobacct_gather/cgroup

            # As on berth: cores and GPUs are shared out one by one, a job that can never run is refused,
            # salloc opens its shell on the first node, and srun starts MPICH's programs as one world.
            SchedulerType=sched/backfill
            SelectType=select/cons_tres
            SelectTypeParameters=CR_Core_Memory
            EnforcePartLimits=ANY
            LaunchParameters=use_interactive_step
            MpiDefault=pmi2
            """;

    String text(String controller, ExportedAccounts accounts) {
        return String.join(
                "\n",
                "ClusterName=" + accounts.cluster() + "\nSlurmctldHost=" + controller + "\n" + DAEMONS,
                lines(settings()),
                lines(accounting(controller, accounts)),
                lines(nodes()),
                lines(site.partitions().stream().map(this::partition)));
    }

    private Stream<String> settings() {
        Policy policy = site.policy();
        var lines = new ArrayList<>(List.of(
                "DefMemPerCPU=" + site.defaultMemoryPerCpu().mebibytes(),
                "KillWait=" + site.killWait().toSeconds(),
                "FirstJobId=" + policy.firstJobId(),
                "MaxArraySize=" + policy.maxArraySize()));
        Optional.ofNullable(policy.mailProgram())
                .flatMap(mail -> program("MailProg", "mail_program", mail))
                .ifPresent(lines::add);
        policy.hooks()
                .programs()
                .forEach(
                        (hook, path) -> program(hook.title(), hook.word(), path).ifPresent(lines::add));
        if (!policy.hooks().programs().isEmpty()) {
            lines.addAll(List.of(
                    "PrologFlags=Alloc",
                    "PrologEpilogTimeout=" + policy.hooks().timeLimit().toSeconds()));
            omissions.assume("that every node has the prolog and the epilog, and that they set their own PATH");
        }
        if (preempts()) {
            lines.addAll(List.of("PreemptType=preempt/partition_prio", "PreemptMode=REQUEUE"));
        }
        Policy.Weights weights = policy.weights();
        lines.addAll(
                weights == null
                        ? List.of("PriorityType=priority/basic")
                        : List.of(
                                "PriorityType=priority/multifactor",
                                "PriorityWeightAge=" + weights.age(),
                                "PriorityWeightFairshare=" + weights.fairShare(),
                                "PriorityWeightPartition=" + weights.partition(),
                                "PriorityWeightQOS=" + weights.qos(),
                                "PriorityMaxAge=" + Times.full(weights.maxAge()),
                                "PriorityDecayHalfLife=" + Times.full(weights.halfLife())));
        if (weights != null && weights.halfLife().isZero()) {
            // With no decay, Slurm will not start unless it is told when to forget.
            lines.add("PriorityUsageResetPeriod=NONE");
        }
        return lines.stream();
    }

    private Optional<String> program(String slurmsKey, String ownKey, String path) {
        if (!PLAIN_PATH.matcher(path).matches()) {
            omissions.add(ownKey, "slurm.conf takes only a plain path");
            return Optional.empty();
        }
        return Optional.of(slurmsKey + "=" + path);
    }

    private Stream<String> accounting(String controller, ExportedAccounts accounts) {
        var lines = new ArrayList<>(
                List.of("AccountingStorageType=accounting_storage/slurmdbd", "AccountingStorageHost=" + controller));
        if (accounts.areEnforced()) {
            lines.add("AccountingStorageEnforce=associations,limits,qos");
        }
        // Limits may name GPUs though no node has one yet.
        boolean shards = site.nodes().stream().anyMatch(node -> ExportedGpus.shards(node) > 0);
        lines.add("GresTypes=gpu" + (shards ? ",shard" : ""));
        lines.add("AccountingStorageTRES=gres/gpu" + (shards ? ",gres/shard" : ""));
        return lines.stream();
    }

    private Stream<String> nodes() {
        var namesByDescription = new LinkedHashMap<String, List<String>>();
        site.nodes()
                .forEach(node -> namesByDescription
                        .computeIfAbsent(describe(node), _ -> new ArrayList<>())
                        .add(node.name()));
        return namesByDescription.entrySet().stream()
                .map(alike -> "NodeName=" + HostList.fold(alike.getValue()) + " " + alike.getKey());
    }

    private static String describe(Node node) {
        // Slurm cannot describe cores with different numbers of threads, or sockets of different sizes.
        boolean regular = node.sockets() * node.coresPerSocket() * node.threadsPerCore() == node.cpuCount();
        return new LineOfSettings()
                .with("CPUs", node.cpuCount())
                .withIf(regular, "Sockets", node.sockets())
                .withIf(regular, "CoresPerSocket", node.coresPerSocket())
                .withIf(regular, "ThreadsPerCore", node.threadsPerCore())
                .with("RealMemory", node.memory().mebibytes())
                .withIf(
                        node.scratch().mebibytes() > 0,
                        "TmpDisk",
                        node.scratch().mebibytes())
                .withIf(node.weight() != 1, "Weight", node.weight())
                .withList("Gres", ExportedGpus.resources(node))
                .withList("Features", node.allFeatures())
                .toString();
    }

    private String partition(Partition partition) {
        Memory perCpu = partition.defaultMemoryPerCpu();
        Memory perGpu = partition.defaultMemoryPerGpu();
        Policy.Weights weights = site.policy().weights();
        return new LineOfSettings()
                .with("PartitionName", partition.name())
                .with("Nodes", HostList.fold(partition.nodes()))
                .withIf(partition.isDefault(), "Default", "YES")
                .withIf(!partition.up(), "State", "DOWN")
                .with("MaxTime", Times.limit(partition.maxTime(), Times::full))
                .withIf(
                        !partition.defaultTime().equals(partition.maxTime()),
                        "DefaultTime",
                        Times.limit(partition.defaultTime(), Times::full))
                .with("MaxNodes", partition.maxNodes())
                .withIf(partition.tier() != 1, "PriorityTier", partition.tier())
                .withIf(partition.priority() != 1, "PriorityJobFactor", partition.priority())
                .withIf(preempts(), "PreemptMode", partition.preemption())
                .withIf(
                        !partition.grace().isZero(),
                        "GraceTime",
                        partition.grace().toSeconds())
                .withIf(partition.exclusive(), "OverSubscribe", "EXCLUSIVE")
                .with("DefMemPerCPU", perCpu == null ? null : perCpu.mebibytes())
                .with("DefMemPerGPU", perGpu == null ? null : perGpu.mebibytes())
                .with("DefCpuPerGPU", partition.defaultCpusPerGpu())
                .withList("AllowAccounts", partition.accounts())
                .withList("AllowQos", partition.qos())
                .with(
                        "TRESBillingWeights",
                        weights == null ? null : "CPU=" + weights.cpuCost() + ",GRES/gpu=" + weights.gpuCost())
                .toString();
    }

    private boolean preempts() {
        return site.partitions().stream().anyMatch(partition -> partition.preemption() != Partition.Preemption.OFF);
    }

    private static String lines(Stream<String> lines) {
        return lines.map(line -> line + "\n").collect(joining());
    }
}

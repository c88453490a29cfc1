package berth.dialect.description;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.dialect.SlurmCommands;
import berth.model.Job;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Site;
import berth.model.Text;
import berth.os.Machine;
import berth.slurm.Times;
import java.util.Map;
import java.util.TreeMap;

/** The text of {@code scontrol show config}: those of Slurm's settings that describe how berth behaves. */
public final class ConfigDescription {
    private final Map<String, Object> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private ConfigDescription() {}

    public static String of(Site site, String now) {
        var config = new ConfigDescription();
        config.addFixed();
        config.addSite(site);
        config.addPolicy(site.policy());
        String lines = config.settings.entrySet().stream()
                .map(setting -> "%-23s = %s\n"
                        .formatted(
                                setting.getKey(),
                                Text.printable(setting.getValue().toString())))
                .collect(joining());
        return "Configuration data as of " + now + "\n" + lines + "SLURM_VERSION           = "
                + SlurmCommands.SLURM_RELEASE + "\n\n" + ping();
    }

    public static String ping() {
        return "Slurmctld(primary) at " + Machine.THIS.hostName() + " is UP\n";
    }

    private void addFixed() {
        settings.put("AccountingStorageTRES", "cpu,mem,energy,node,billing,fs/disk,vmem,pages,gres/gpu");
        // Tools ask this to learn whether sacct works.
        settings.put("AccountingStorageType", "accounting_storage/slurmdbd");
        settings.put("AccountingStoreFlags", "job_comment");
        settings.put("EnforcePartLimits", "ANY");
        settings.put("JobAcctGatherType", "jobacct_gather/linux");
        settings.put("JobFileAppend", 0);
        settings.put("JobRequeue", 1);
        settings.put("KillOnBadExit", 0);
        settings.put("LaunchParameters", "use_interactive_step");
        settings.put("MaxMemPerNode", "UNLIMITED");
        settings.put("MinJobAge", Job.REMEMBERED.toSeconds() + " sec");
        settings.put("MpiDefault", "none");
        settings.put("OverTimeLimit", "0 min");
        settings.put("PrivateData", "none");
        settings.put("SchedulerParameters", "(null)");
        settings.put("SchedulerType", "sched/backfill");
        settings.put("SelectType", "select/cons_tres");
        settings.put("SelectTypeParameters", "CR_CORE_MEMORY");
        settings.put("SlurmctldHost[0]", Machine.THIS.hostName());
    }

    private void addSite(Site site) {
        boolean preempts =
                site.partitions().stream().anyMatch(partition -> partition.preemption() != Partition.Preemption.OFF);
        boolean hasShards = site.nodes().stream().anyMatch(node -> node.shardsPerGpu() > 0);
        settings.put("ClusterName", site.name());
        settings.put("DefMemPerCPU", site.defaultMemoryPerCpu().mebibytes());
        settings.put("GresTypes", hasShards ? "gpu,shard" : site.hasDevices() ? "gpu" : "(null)");
        settings.put("KillWait", site.killWait().toSeconds() + " sec");
        settings.put("MaxNodeCount", site.nodes().size());
        settings.put("PreemptMode", preempts ? "REQUEUE" : "OFF");
        settings.put("PreemptType", preempts ? "preempt/partition_prio" : "preempt/none");
        settings.put("TaskPlugin", site.simulated() ? "task/none" : "task/affinity");
    }

    private void addPolicy(Policy policy) {
        Policy.Weights weights = policy.weights();
        settings.put(
                "AccountingStorageEnforce", policy.accounts().isEmpty() ? "limits,qos" : "associations,limits,qos");
        policy.hooks().programs().forEach((hook, program) -> {
            settings.put(hook.title(), program);
            settings.put("PrologEpilogTimeout", policy.hooks().timeLimit().toSeconds());
        });
        settings.put("FirstJobId", policy.firstJobId());
        settings.put("MailProg", requireNonNullElse(policy.mailProgram(), "/usr/bin/mail"));
        settings.put("MaxArraySize", policy.maxArraySize());
        settings.put("PriorityType", weights == null ? "priority/basic" : "priority/multifactor");
        if (weights != null) {
            settings.put("PriorityDecayHalfLife", Times.full(weights.halfLife()));
            settings.put("PriorityMaxAge", Times.full(weights.maxAge()));
            settings.put("PriorityWeightAge", weights.age());
            settings.put("PriorityWeightFairShare", weights.fairShare());
            settings.put("PriorityWeightPartition", weights.partition());
            settings.put("PriorityWeightQOS", weights.qos());
        }
    }
}

package berth.site.importing;

import static java.util.stream.Collectors.joining;

import berth.model.JobId;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.site.Omissions;
import berth.site.SiteBounds;
import berth.site.SiteFile;
import berth.site.toml.SettingsText;
import berth.site.writing.SiteText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real cluster's slurm.conf and gres.conf, as a site to rehearse on.
 *
 * @param notes a sentence for each kind of thing that was left out or assumed
 */
public record SlurmImport(Site site, List<String> notes) {
    private static final List<String> READ = List.of(
            "ClusterName",
            "DefMemPerCPU",
            "DefMemPerGPU",
            "DefCpuPerGPU",
            "KillWait",
            "FirstJobId",
            "MaxArraySize",
            "GresTypes",
            "SelectType",
            "PreemptType",
            "PreemptMode",
            "PriorityType",
            "PriorityMaxAge",
            "PriorityDecayHalfLife",
            "PriorityWeightAge",
            "PriorityWeightFairshare",
            "PriorityWeightPartition",
            "PriorityWeightQOS");

    /** Settings that need no key, because berth always behaves so. */
    private static final Pattern AS_BERTH_IS = Pattern.compile("""
            SchedulerType=sched/backfill | SelectTypeParameters=CR_Core_Memory | MpiDefault=(none|pmi2) | MinJobAge=300 | JobRequeue=1 | JobFileAppend=0
            | KillOnBadExit=0 | OverTimeLimit=0 | EnforcePartLimits=(ANY|YES) | TaskPlugin=(task/)?none | PriorityWeight\\w+=0""", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** The other keys whose loss a job may notice. */
    private static final Pattern NOTICEABLE = Pattern.compile("""
            (Def|Max)Mem.* | Priority.* | Preempt.* | Sched.* | Select.* | Topology.* | .*(Pro|Epi)log.* | JobSubmit.* | CliFilter.* | Licenses | MailProg
            | Max(Job|Step|Tasks).* | JobRequeue | JobFileAppend | RequeueExit.* | OverTimeLimit | KillOnBadExit | MpiDefault | Propagate.*
            | EnforcePartLimits | DownNodes | Dependency.* | MinJobAge | TaskPlugin.*""", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    /** Only where both are whole numbers, as they are in berth. */
    private static final Pattern COSTS = Pattern.compile(
            "(?i)^(?=(?:.*,)?CPU=(\\d{1,3})(?:\\.0+)?(?:,|$))(?:.*,)?GRES/gpu=(\\d{1,3})(?:\\.0+)?(?:,|$)");

    private static final String NO_ACCOUNTS =
            "left out accounts, QOS and their limits: they are in Slurm's database; on the running cluster, `berth site snapshot` reads them too";

    public SlurmImport {
        notes = List.copyOf(notes);
    }

    /** With no {@code gresConf}, that is the gres.conf beside slurm.conf, if there is one. */
    public static SlurmImport of(Path slurmConf, Optional<Path> gresConf) {
        var omissions = new Omissions();
        var conf = new SlurmConf(ConfFile.read(slurmConf, omissions));
        List<ConfLine> gres = gresConf.or(
                        () -> Optional.of(slurmConf.resolveSibling("gres.conf")).filter(Files::exists))
                .map(file -> ConfFile.read(file, omissions))
                .orElse(List.of());
        SlurmImport imported = of(SettingsText.nameOf(slurmConf), conf, gres, omissions);
        return new SlurmImport(
                imported.site,
                Stream.concat(imported.notes.stream(), Stream.of(NO_ACCOUNTS)).toList());
    }

    /** From the lines that a running cluster's slurm.conf would have, each as its keys and values in order. */
    public static SlurmImport of(List<Map<String, String>> lines) {
        String source = "Slurm's configuration";
        return of(
                source,
                new SlurmConf(
                        lines.stream().map(line -> ConfLine.of(source, line)).toList()),
                List.of(),
                new Omissions());
    }

    private static SlurmImport of(String source, SlurmConf conf, List<ConfLine> gres, Omissions omissions) {
        List<Node> nodes = new ImportedNodes(conf, new ImportedGpus(gres, omissions), omissions).read();
        if (nodes.isEmpty()) {
            throw new Problem(Stream.concat(
                            Stream.of(source + " has no NodeName line that describes a node"),
                            omissions.sentences().stream())
                    .collect(joining("\n")));
        }
        var site = new Site(
                conf.setting("ClusterName").name("ClusterName").orElse(SiteFile.DEFAULT_NAME),
                true,
                nodes,
                new ImportedPartitions(conf, nodes, omissions).read(),
                defaultMemory(conf, nodes, omissions),
                conf.number("KillWait", 0, SiteBounds.LONGEST_KILL_WAIT_SECONDS, omissions)
                        .map(Duration::ofSeconds)
                        .orElse(SiteFile.DEFAULT_KILL_WAIT),
                policy(conf, omissions),
                List.of());

        for (ConfLine.Setting setting : conf.otherThan(READ)) {
            if (!AS_BERTH_IS.matcher(setting.key() + "=" + setting.value()).matches()) {
                omissions.add(
                        setting.key(),
                        setting.is("Prolog") || setting.is("Epilog")
                                ? "an imported file never names a program to run; add them as prolog and epilog if they suit this machine"
                                : NOTICEABLE.matcher(setting.key()).matches()
                                        ? "berth has no such setting, so jobs may behave differently"
                                        : "they concern Slurm's own daemons, plug-ins and files");
            }
        }
        return new SlurmImport(site, omissions.sentences());
    }

    /** The site file, headed by the notes. */
    public String text() {
        return "# Imported from Slurm's configuration. Its nodes and GPUs are simulated.\n"
                + Omissions.asComments(notes) + SiteText.of(site);
    }

    /** Where Slurm has no default, the largest one that lets jobs use every CPU of every node. */
    private static Memory defaultMemory(SlurmConf conf, List<Node> nodes, Omissions omissions) {
        return conf.setting("DefMemPerCPU").memory("DefMemPerCPU").orElseGet(() -> {
            Memory fair = nodes.stream()
                    .map(node -> node.memory().dividedBy(node.cpuCount()))
                    .min(Comparator.comparingLong(Memory::mebibytes))
                    .orElseThrow();
            omissions.assume("a default of " + fair + " for each CPU, since there is no DefMemPerCPU");
            return fair;
        });
    }

    private static Policy policy(SlurmConf conf, Omissions omissions) {
        boolean multifactor = conf.setting("PriorityType").says("PriorityType", "priority/multifactor");
        return Policy.DEFAULT
                .with()
                .weights(multifactor ? weights(conf, omissions) : null)
                .firstJobId(new JobId(conf.number("FirstJobId", 1, SiteBounds.HIGHEST_FIRST_JOB_ID, omissions)
                        .orElse(1)))
                .maxArraySize(conf.number("MaxArraySize", 0, SiteBounds.LARGEST_ARRAY_SIZE, omissions)
                        .orElse(1001))
                .build();
    }

    private static Policy.Weights weights(SlurmConf conf, Omissions omissions) {
        ToIntFunction<String> weight =
                factor -> conf.number("PriorityWeight" + factor, 0, SiteBounds.HIGHEST_WEIGHT, omissions)
                        .orElse(0);
        Policy.Weights usual = withCosts(conf);
        return new Policy.Weights(
                weight.applyAsInt("Age"),
                weight.applyAsInt("Fairshare"),
                weight.applyAsInt("Partition"),
                weight.applyAsInt("QOS"),
                conf.setting("PriorityMaxAge")
                        .time("PriorityMaxAge")
                        .flatMap(TimeLimit::duration)
                        .orElse(usual.maxAge()),
                conf.setting("PriorityDecayHalfLife")
                        .time("PriorityDecayHalfLife")
                        .map(time -> Duration.ofMinutes(time.minutes()))
                        .orElse(usual.halfLife()),
                usual.cpuCost(),
                usual.gpuCost());
    }

    /** Slurm has them for each partition and berth once for all, so the first count. */
    private static Policy.Weights withCosts(SlurmConf conf) {
        return conf.all("PartitionName").stream()
                .flatMap(line -> line.text("TRESBillingWeights").stream())
                .flatMap(weights -> COSTS.matcher(weights).results())
                .map(costs -> Policy.Weights.DEFAULT
                        .withCpuCost(Integer.parseInt(costs.group(1)))
                        .withGpuCost(Integer.parseInt(costs.group(2))))
                .findFirst()
                .orElse(Policy.Weights.DEFAULT);
    }
}

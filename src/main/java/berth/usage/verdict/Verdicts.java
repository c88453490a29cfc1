package berth.usage.verdict;

import berth.usage.JobUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the rules. */
public final class Verdicts {
    /** A shorter run is all start-up. */
    public static final Duration SHORTEST_RUN = Duration.ofSeconds(20);

    /** The codes of what {@code berth run} says in its own words. */
    public static final String TIMED_OUT = "timed-out";

    public static final String OUT_OF_MEMORY = "out-of-memory";
    public static final String SIMULATED = "simulated";
    public static final String UNFINISHED = "unfinished";

    /**
     * In each group only the first rule that finds something speaks, which keeps verdicts from contradicting each other.
     * So CPUs are called idle only where the GPUs have no complaint: a starved GPU may be fed by using them.
     */
    private static final List<List<Rule>> GROUPS = List.of(
            List.of(new CancelledIdle(), new TimedOut(), new OutOfMemory(), new TooShort(), new Unfinished()),
            List.of(new GpuFailed()),
            List.of(new SomeGpusUnused()),
            List.of(
                    new GpuNotGiven(),
                    new GpusUnused(),
                    new UnevenGpus(),
                    new TilesUnused(),
                    new CpuBound(),
                    new FitsAShard(),
                    new GpusMostlyIdle(),
                    new IdleCpus()),
            List.of(new ShareExceeded(), new GpuMemoryFull()),
            List.of(new MemoryExceeded(), new MemoryOverAsked()),
            List.of(new TimeLimitTooLong()),
            List.of(new SimulatedGpus(), new Unmeasured()),
            List.of(new InferredActivity()));

    private static final Rule PRAISE = new WellUsed();

    private Verdicts() {}

    /** The gravest first. */
    public static List<Verdict> on(JobUse job) {
        Evidence evidence = Evidence.of(job);
        return word(findings(evidence), evidence);
    }

    public static List<String> codes() {
        return Stream.concat(GROUPS.stream().flatMap(List::stream), Stream.of(PRAISE))
                .map(Rule::code)
                .toList();
    }

    static List<Finding> findings(Evidence evidence) {
        var findings = new ArrayList<Finding>();
        for (List<Rule> group : GROUPS) {
            group.stream()
                    .flatMap(rule -> rule.judge(evidence).stream())
                    .findFirst()
                    .ifPresent(findings::add);
        }
        if (findings.stream().noneMatch(finding -> finding.level().isFault())) {
            PRAISE.judge(evidence).ifPresent(findings::add);
        }
        return findings;
    }

    static List<Verdict> word(List<Finding> findings, Evidence evidence) {
        var rewrite = new Rewrite(
                evidence,
                findings.stream()
                        .flatMap(finding -> Stream.ofNullable(finding.need()))
                        .toList());
        return findings.stream()
                .sorted(Comparator.comparing(Finding::level))
                .map(finding -> new Verdict(
                        finding.code(),
                        finding.level(),
                        finding.message(),
                        help(finding, evidence.job()),
                        finding.need() == null ? List.of() : rewrite.changesFor(finding.need())))
                .toList();
    }

    private static @Nullable String help(Finding finding, JobUse job) {
        boolean wholeNodes = job.demand().resources().exclusive()
                && (finding.need() instanceof Need.Devices
                        || (finding.need() instanceof Need.Cpus cpus && cpus.shrinks(job)));
        if (!wholeNodes) {
            return finding.help();
        }
        return job.request().resources().exclusive()
                ? "--exclusive takes all of a node's CPUs and GPUs; without it, name what the job needs"
                : "partition " + job.demand().partition() + " gives out whole nodes; another may suit the job better";
    }
}

package berth.advice.check;

import berth.advice.check.site.Attempt;
import berth.advice.check.site.SiteRules;
import berth.engine.Trial;
import berth.model.Installation;
import berth.slurm.option.JobOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Weighs the rules' findings against what a real Slurm said of the job. A submit filter, a plug-in or a setting that berth
 * does not model can make any forecast wrong, so one is an error only if Slurm refuses the job for that kind of cause.
 */
public final class SlurmAnswer {
    private static final String UNKNOWN_OPTION = "unknown-option";

    /** Slurm says this of a job that no node could hold, and also while those that could are out of service. */
    private static final String NO_SUCH_NODES = "Requested node configuration is not available";

    private static final Set<String> HARDWARE_RULES = Set.of(
            "unknown-gpu-type",
            "no-shards",
            "no-gpus-in-partition",
            "no-matching-node",
            "too-many-nodes",
            "too-many-gpus",
            "too-many-cpus",
            "too-much-memory");

    /** Unless a site says otherwise, Slurm queues a job that is over one of these limits, and never starts it. */
    private static final Set<String> LIMIT_RULES = Set.of("time-over-limit", "too-many-nodes", "over-quota");

    /** These foresee that sbatch will not read the options. */
    private static final Set<String> SYNTAX_RULES = Set.of(UNKNOWN_OPTION, "stray-word", "bad-value", "contradiction");

    /** Parts of Slurm's refusals, the same from 22.05 to 26.05, and the rules that each confirms. */
    private static final Map<String, Set<String>> CONFIRMED_BY = Map.ofEntries(
            Map.entry("unrecognized option", Set.of(UNKNOWN_OPTION)),
            Map.entry("is ambiguous", Set.of(UNKNOWN_OPTION)),
            Map.entry("Invalid partition name", Set.of("unknown-partition")),
            Map.entry("Invalid account", Set.of("unknown-account", "closed-partition")),
            Map.entry("Invalid qos", Set.of("unknown-qos", "closed-partition")),
            Map.entry("reservation", Set.of("unknown-reservation")),
            Map.entry("Invalid node name", Set.of("unknown-node")),
            Map.entry("Invalid feature", Set.of("unknown-feature")),
            Map.entry("Invalid job array", Set.of("array-too-large")),
            Map.entry("Invalid generic resource", Set.of("unknown-gpu-type", "no-shards", "no-gpus-in-partition")),
            Map.entry("Requested time limit", Set.of("time-over-limit")),
            Map.entry("Node count specification", Set.of("too-many-nodes")),
            Map.entry("More processors requested", Set.of("too-many-cpus")),
            Map.entry("CPU count", Set.of("too-many-cpus")),
            Map.entry("Memory specification", Set.of("too-much-memory")),
            Map.entry("Memory required", Set.of("too-much-memory")),
            Map.entry("accounting/QOS policy", Set.of("time-over-limit", "over-quota", "array-too-large")),
            Map.entry(NO_SUCH_NODES, HARDWARE_RULES));

    private SlurmAnswer() {}

    /** Whether Slurm's answer could change any of these. */
    public static boolean couldChange(List<Finding> findings) {
        return findings.stream()
                .anyMatch(finding -> finding.isError() || finding.code().equals(UNKNOWN_OPTION));
    }

    /** What is left to say of a job that Slurm would take. */
    public static List<Finding> accepted(Subject subject, List<Finding> findings, Trial trial) {
        Optional<Trial.Grant> grant = Optional.ofNullable(trial.grant());
        boolean widened = grant.filter(given ->
                        given.nodeCount() > subject.request().resources().leastNodes())
                .isPresent();
        return grant
                .map(Trial.Grant::partition)
                .filter(partition -> wasMovedTo(partition, subject))
                .map(partition -> checkedIn(partition, subject))
                .orElse(findings)
                .stream()
                .filter(finding -> !finding.code().equals(UNKNOWN_OPTION)
                        && (!isForecast(finding) || LIMIT_RULES.contains(finding.code())))
                .map(finding ->
                        isForecast(finding) ? queuedForEver(finding, subject) : unlessDisproved(finding, widened))
                .toList();
    }

    private static Finding queuedForEver(Finding overALimit, Subject subject) {
        String unless = hasSubmitFilter(subject) ? "the site's submit filter changes it" : "it is exempt";
        return overALimit
                .asWarning()
                .note("Slurm would queue the job all the same, and never start it, unless " + unless);
    }

    /** {@code widened} is whether Slurm gave the job more nodes than it asked for. */
    private static Finding unlessDisproved(Finding finding, boolean widened) {
        boolean disproved = SYNTAX_RULES.contains(finding.code())
                || (widened && finding.code().equals("step-too-wide"));
        return disproved ? finding.asWarning() : finding;
    }

    /** Slurm's trial overlooks limits, and foresees a start for a job that they will hold back. */
    public static Trial allowingForLimits(Trial trial, List<Finding> findings) {
        return findings.stream().noneMatch(SlurmAnswer::isForecast)
                ? trial
                : new Trial(
                        trial.taken(),
                        trial.grant(),
                        null,
                        "the job seems to be over a limit",
                        trial.notes(),
                        trial.remarks());
    }

    /** The findings, with Slurm's words on the error that they confirm, or else in a finding of their own. */
    public static List<Finding> refused(Subject subject, List<Finding> findings, String refusal) {
        // A filter may have sent the job to nodes that would do, if they were in service.
        boolean provesNothing = refusal.contains(NO_SUCH_NODES)
                && subject.layout()
                        .filter(layout -> hasSubmitFilter(subject)
                                && !layout.upkeep().drains().isEmpty())
                        .isPresent();
        Predicate<Finding> confirmed = finding -> !provesNothing
                && CONFIRMED_BY.entrySet().stream()
                        .anyMatch(entry -> refusal.contains(entry.getKey())
                                && entry.getValue().contains(finding.code()));
        var judged = new ArrayList<>(findings.stream()
                .map(finding -> confirmed.test(finding) ? finding.errorIf(true) : unconfirmed(finding))
                .toList());
        Optional<Finding> cause = judged.stream()
                .filter(confirmed)
                .findFirst()
                .or(() -> judged.stream()
                        .filter(each -> each.isError() && SYNTAX_RULES.contains(each.code()))
                        .findFirst());
        cause.ifPresentOrElse(
                found -> judged.set(judged.indexOf(found), quoting(found, refusal)),
                () -> judged.add(withOutages(new Refused().because(refusal), subject, refusal)));
        return List.copyOf(judged);
    }

    /** For when Slurm could not be asked. */
    public static List<Finding> unanswered(List<Finding> findings) {
        return findings.stream().map(SlurmAnswer::unconfirmed).toList();
    }

    private static boolean isForecast(Finding finding) {
        return SiteRules.foreseesRefusal(finding.code());
    }

    private static Finding unconfirmed(Finding finding) {
        return isForecast(finding)
                ? finding.asWarning().note("that is berth's estimate, which Slurm has not confirmed")
                : finding;
    }

    private static Finding quoting(Finding finding, String refusal) {
        return finding.withNotes(
                Stream.concat(finding.notes().stream(), refusal.lines().map("Slurm says: "::concat))
                        .toList());
    }

    /** sbatch queues a job whose nodes are all out of service, though its trial fails. */
    private static Finding withOutages(Finding refused, Subject subject, String refusal) {
        boolean waitsForNodes = refusal.contains(NO_SUCH_NODES)
                && Attempt.of(subject).filter(Attempt::needsNodesOutOfService).isPresent();
        return waitsForNodes
                ? refused.asWarning()
                        .withMessage("Slurm cannot place the job now: " + NO_SUCH_NODES)
                        .withNotes(
                                List.of(
                                        "it needs nodes that are drained or down, and would wait for them; `sinfo -R` lists those"))
                : refused;
    }

    private static boolean hasSubmitFilter(Subject subject) {
        return subject.layout()
                .map(layout -> layout.site().slurm())
                .filter(Installation::filtersJobs)
                .isPresent();
    }

    private static boolean wasMovedTo(String partition, Subject subject) {
        return hasSubmitFilter(subject)
                && !subject.request().partitions().contains(partition)
                && Attempt.of(subject)
                        .filter(attempt -> attempt.site().partition(partition).isPresent())
                        .isPresent();
    }

    /** As if the command line had named the partition, though no finding may point there. */
    private static List<Finding> checkedIn(String partition, Subject subject) {
        Subject moved = subject.withCommandLine(JobOptions.SBATCH
                .parse(List.of("--partition=" + partition))
                .over(subject.commandLine())
                .withOperands(subject.commandLine().operands()));
        Place added = moved.placeOf("partition");
        return Checker.check(moved).stream()
                .map(finding ->
                        finding.place().equals(added) ? finding.withPlace(subject.placeOf("partition")) : finding)
                .toList();
    }
}

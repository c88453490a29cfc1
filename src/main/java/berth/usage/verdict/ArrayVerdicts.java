package berth.usage.verdict;

import berth.model.Text;
import berth.usage.JobUse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Verdicts on the tasks of an array, which share one script. A line that asks for more comes from the neediest task. A
 * line that asks for less is given only if it is known to suit every task.
 */
public final class ArrayVerdicts {
    private record Case(Evidence task, Finding finding) {
        long amount() {
            return finding.need() == null ? -1 : finding.need().amount();
        }
    }

    private ArrayVerdicts() {}

    /** Judges the last run of each task. {@code unseen} more tasks wait, or ended without running. */
    public static List<Verdict> on(List<JobUse> runs, int unseen) {
        var lastRuns = new LinkedHashMap<String, JobUse>();
        runs.forEach(run -> lastRuns.put(run.job(), run));
        List<Evidence> tasks = lastRuns.values().stream().map(Evidence::of).toList();
        if (tasks.isEmpty()) {
            return List.of();
        }
        var byCode = new LinkedHashMap<String, List<Case>>();
        for (Evidence task : tasks) {
            for (Finding finding : Verdicts.findings(task)) {
                byCode.computeIfAbsent(finding.code(), _ -> new ArrayList<>()).add(new Case(task, finding));
            }
        }
        List<Finding> findings = byCode.values().stream()
                .flatMap(cases -> merge(cases, tasks, unseen).stream())
                .toList();
        return Verdicts.word(findings, greediest(tasks));
    }

    private static Optional<Finding> merge(List<Case> cases, List<Evidence> tasks, int unseen) {
        Case neediest = Collections.max(
                cases,
                Comparator.comparingLong(Case::amount)
                        .thenComparing(each -> each.finding.level(), Comparator.reverseOrder()));
        Finding found = neediest.finding;
        Finding counted = found.withMessage("in %d of %s, such as %s: %s"
                .formatted(
                        cases.size(),
                        Text.count(tasks.size(), "task"),
                        neediest.task.job().job(),
                        found.message()));
        Need need = found.need();
        if (need == null || !need.shrinks(neediest.task.job())) {
            return Optional.of(counted);
        }
        Set<String> agreeing = cases.stream()
                .filter(each -> each.finding.need() != null && covers(need, each.finding.need()))
                .map(each -> each.task.job().job())
                .collect(Collectors.toSet());
        List<Evidence> ended = tasks.stream().filter(task -> !task.running()).toList();
        if (!ended.stream().allMatch(task -> agreeing.contains(task.job().job()) || suits(need, task))) {
            return Optional.of(counted.withNeed(null)
                            .withHelp("other tasks need more or cannot be judged, so no one change suits all"))
                    .filter(finding -> finding.level() == Verdict.Level.WARNING);
        }
        return Optional.of(
                unseen == 0 && ended.size() == tasks.size()
                        ? counted
                        : counted.withNeed(null).withHelp("some tasks have not run to their end, and may need more"));
    }

    private static boolean covers(Need need, Need other) {
        return !(need instanceof Need.Devices most && other instanceof Need.Devices some)
                || (most.mostOnANode() >= some.mostOnANode() && most.nodes() >= some.nodes());
    }

    /** A task that was too short for a verdict of its own has still shown its length and its largest process. */
    private static boolean suits(Need need, Evidence task) {
        Long peak = task.job().host().peakBytes();
        return task.completed()
                && task.tooShort()
                && switch (need) {
                    case Need.Time _ -> true;
                    case Need.NodeMemory _ ->
                        peak != null && Need.NodeMemory.toHold(peak).amount() <= need.amount();
                    case Need.Devices _, Need.Shards _, Need.Cpus _ -> false;
                };
    }

    /** The lines are written for a task with the most memory and the busiest CPUs of any, so that they starve none. */
    private static Evidence greediest(List<Evidence> tasks) {
        JobUse busiest = Collections.max(
                        tasks,
                        Comparator.comparingInt(task -> task.cores()
                                .map(cores -> Need.Cpus.toCover(cores).inAll())
                                .orElse(0)))
                .job();
        Long peak = tasks.stream()
                .flatMap(task -> Stream.ofNullable(task.job().host().peakBytes()))
                .max(Comparator.naturalOrder())
                .orElse(null);
        return Evidence.of(busiest.withHost(busiest.host().withPeakBytes(peak)));
    }
}

package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Subject;
import berth.model.Problem;
import berth.modules.Modules;
import berth.modules.Tree;
import berth.slurm.HostList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * What came of a script's module lines on all the trees that its job could get.
 *
 * @param obstacle why the lines could not be tried
 */
record DryRuns(List<Fault> faults, Optional<String> obstacle) {
    static final Subject.Derived<DryRuns> OF = DryRuns::run;

    private static final DryRuns NOTHING = new DryRuns(List.of(), Optional.empty());

    /**
     * A failure, with where it was met.
     *
     * @param tree the first on which it was met
     * @param doubt why the job may not meet it after all
     */
    record Fault(LoadFailure failure, Tree tree, Optional<String> doubt) {
        /** An error only if it is sure. */
        Finding weigh(Finding finding) {
            Fix fix = finding.fix();
            return doubt.map(why -> finding.asWarning().note(why).withFix(fix == null ? null : fix.onlyOffered()))
                    .orElse(finding);
        }
    }

    private static DryRuns run(Subject subject) {
        ModuleSequence sequence = subject.get(ModuleSequence.OF);
        if (sequence.steps().stream()
                .noneMatch(step ->
                        step.runs() && !step.mayFail() && !step.line().loads().isEmpty())) {
            return NOTHING;
        }
        JobModules jobModules = subject.get(JobModules.OF);
        if (jobModules.hasUnknownPaths()) {
            return NOTHING;
        }
        List<Tree> trees = jobModules.trees();
        if (!jobModules.modules().areTheSites() && trees.getFirst().folders().isEmpty()) {
            return jobModules.readsProfile()
                    ? NOTHING
                    : new DryRuns(List.of(), Optional.of(Modules.noPaths(subject.isForOwnQueue())));
        }
        try {
            return new DryRuns(faults(sequence, jobModules, trees), Optional.empty());
        } catch (Problem problem) {
            return new DryRuns(List.of(), Optional.of(problem.getMessage()));
        }
    }

    private static List<Fault> faults(ModuleSequence sequence, JobModules jobModules, List<Tree> trees) {
        var failures = new TreeMap<Integer, LoadFailure>();
        var where = new HashMap<Integer, List<Tree>>();
        for (Tree tree : trees) {
            for (LoadFailure failure : new DryRun(sequence, jobModules, tree).run()) {
                failures.putIfAbsent(failure.word().start(), failure);
                where.computeIfAbsent(failure.word().start(), _ -> new ArrayList<>())
                        .add(tree);
            }
        }
        var faults = new ArrayList<Fault>();
        failures.forEach((start, failure) -> {
            List<Tree> failing = where.getOrDefault(start, List.of());
            if (failing.size() == trees.size()) {
                faults.add(new Fault(failure, failing.getFirst(), jobModules.doubt()));
            } else if (jobModules.knowsNodes()) {
                String nodes = HostList.fold(
                        failing.stream().flatMap(tree -> tree.nodes().stream()).toList());
                faults.add(new Fault(
                        failure,
                        failing.getFirst(),
                        Optional.of("that is so on " + nodes + ", but not on all the nodes that the job could get")));
            }
        });
        return faults;
    }

    /** A finding for each fault that has this kind of cause, and that {@code describe} has words for. */
    static <C extends LoadFailure.Cause> Stream<Finding> about(
            Subject subject, Class<C> kind, BiFunction<Fault, C, Optional<Finding>> describe) {
        return subject.get(OF).faults.stream()
                .filter(fault -> kind.isInstance(fault.failure.cause()))
                .flatMap(fault -> describe.apply(fault, kind.cast(fault.failure.cause())).map(fault::weigh).stream());
    }
}

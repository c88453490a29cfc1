package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Severity;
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
 * @param obstacle why they could not be tried
 */
record Trials(List<Trouble> troubles, Optional<String> obstacle) {
    static final Subject.Derived<Trials> OF = Trials::run;

    private static final Trials NOTHING = new Trials(List.of(), Optional.empty());

    /**
     * A snag, with where it was met.
     *
     * @param tree the first on which it was
     * @param doubt why the job may not meet it after all
     */
    record Trouble(Snag snag, Tree tree, Optional<String> doubt) {
        /** An error only if it is sure. */
        Finding weigh(Finding finding) {
            Fix fix = finding.fix();
            return doubt.map(why -> finding.withSeverity(Severity.WARNING)
                            .note(why)
                            .withFix(fix == null ? null : new Fix(fix.edits(), false)))
                    .orElse(finding);
        }
    }

    private static Trials run(Subject subject) {
        Course course = subject.get(Course.OF);
        if (course.steps().stream()
                .noneMatch(step ->
                        step.runs() && !step.mayFail() && !step.line().loads().isEmpty())) {
            return NOTHING;
        }
        Destination destination = subject.get(Destination.OF);
        if (destination.isSteered()) {
            return NOTHING;
        }
        List<Tree> trees = destination.trees();
        if (!destination.modules().areTheSites() && trees.getFirst().folders().isEmpty()) {
            return destination.readsProfile()
                    ? NOTHING
                    : new Trials(List.of(), Optional.of(Modules.noPaths(subject.isForOwnQueue())));
        }
        try {
            return new Trials(troubles(course, destination, trees), Optional.empty());
        } catch (Problem problem) {
            return new Trials(List.of(), Optional.of(problem.getMessage()));
        }
    }

    private static List<Trouble> troubles(Course course, Destination destination, List<Tree> trees) {
        var snags = new TreeMap<Integer, Snag>();
        var where = new HashMap<Integer, List<Tree>>();
        for (Tree tree : trees) {
            for (Snag snag : new Trial(course, destination, tree).run()) {
                snags.putIfAbsent(snag.word().start(), snag);
                where.computeIfAbsent(snag.word().start(), _ -> new ArrayList<>())
                        .add(tree);
            }
        }
        var troubles = new ArrayList<Trouble>();
        snags.forEach((start, snag) -> {
            List<Tree> failing = where.getOrDefault(start, List.of());
            if (failing.size() == trees.size()) {
                troubles.add(new Trouble(snag, failing.getFirst(), destination.doubt()));
            } else if (destination.knowsNodes()) {
                String nodes = HostList.fold(
                        failing.stream().flatMap(tree -> tree.nodes().stream()).toList());
                troubles.add(new Trouble(
                        snag,
                        failing.getFirst(),
                        Optional.of("that is so on " + nodes + ", but not on all the nodes that the job could get")));
            }
        });
        return troubles;
    }

    /** Those of one kind of cause. */
    static <C extends Snag.Cause> Stream<Finding> about(
            Subject subject, Class<C> kind, BiFunction<Trouble, C, Optional<Finding>> word) {
        return subject.get(OF).troubles.stream()
                .filter(trouble -> kind.isInstance(trouble.snag.cause()))
                .flatMap(trouble -> word.apply(trouble, kind.cast(trouble.snag.cause())).map(trouble::weigh).stream());
    }
}

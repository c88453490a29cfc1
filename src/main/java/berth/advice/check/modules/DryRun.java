package berth.advice.check.modules;

import berth.advice.shell.Word;
import berth.modules.Attempt;
import berth.modules.Catalog;
import berth.modules.Entry;
import berth.modules.Shell;
import berth.modules.Tree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tries a script's module lines on one tree. While it knows what is loaded, it reports each failure. After a
 * line that may not run, or that failed, it reports only a name that is nowhere in the tree.
 */
final class DryRun {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

    private final ModuleSequence sequence;
    private final JobModules jobModules;
    private final Tree tree;
    private final List<LoadFailure> failures = new ArrayList<>();
    private Instant deadline = Instant.now().plus(TIME_LIMIT);
    private Shell shell;
    private Set<String> assigned = Set.of();
    private boolean knowsWhatIsLoaded;
    private boolean untraceable;
    private @Nullable Catalog catalog;

    DryRun(ModuleSequence sequence, JobModules jobModules, Tree tree) {
        this.sequence = sequence;
        this.jobModules = jobModules;
        this.tree = tree;
        this.shell = jobModules.modules().shell(tree);
        this.knowsWhatIsLoaded = jobModules.knowsWhatIsLoaded();
    }

    /** Throws a {@link Problem} if the module system cannot be run, or takes too long. */
    List<LoadFailure> run() {
        for (ModuleSequence.Step step : sequence.steps()) {
            if (untraceable) {
                break;
            }
            if (step.runs()) {
                take(step);
            } else {
                knowsWhatIsLoaded = false;
            }
        }
        return failures.stream().map(this::markedIfDisplaced).toList();
    }

    private LoadFailure markedIfDisplaced(LoadFailure failure) {
        return failure.cause() instanceof LoadFailure.Needs needs
                        && !needs.first().stream().allMatch(shell::has)
                ? new LoadFailure(
                        failure.line(), failure.word(), new LoadFailure.Needs(needs.first(), needs.choices(), true))
                : failure;
    }

    private void take(ModuleSequence.Step step) {
        ModuleLine line = step.line();
        assigned = step.assigned();
        for (List<String> arguments : line.commands()) {
            if (attempt(arguments) instanceof Attempt.Failed failed) {
                if (step.mayFail()
                        || !arguments.equals(line.commands().getLast())
                        || line.loads().isEmpty()) {
                    knowsWhatIsLoaded = false;
                } else {
                    blame(line, failed);
                }
                return;
            }
        }
        knowsWhatIsLoaded |= line.kind() == ModuleLine.Kind.PURGES && jobModules.knowsWhatIsLoaded();
    }

    /** One bad word undoes its whole line, so the words are tried again one by one. */
    private void blame(ModuleLine line, Attempt.Failed ofTheLine) {
        for (Word word : line.loads()) {
            Attempt attempt = line.loads().size() == 1 ? ofTheLine : attempt(List.of("load", word.prefix()));
            if (attempt instanceof Attempt.Failed failed && !untraceable) {
                Optional<LoadFailure.Cause> cause = cause(word, failed);
                cause.ifPresent(it -> failures.add(new LoadFailure(line, word, it)));
                // It goes on as the corrected script would, so that one mistake makes one finding.
                knowsWhatIsLoaded = cause.orElse(null) instanceof LoadFailure.Needs needs
                        && attempt(ModuleLine.command("load", needs.first().stream())) instanceof Attempt.Done
                        && attempt(List.of("load", word.prefix())) instanceof Attempt.Done;
            }
        }
    }

    private Optional<LoadFailure.Cause> cause(Word word, Attempt.Failed failed) {
        boolean isItself = failed instanceof Attempt.NotFound(String name) && name.equals(word.prefix());
        if (isItself && catalog().meantBy(word.prefix()).isEmpty()) {
            return knowsWhatIsLoaded || shell.system().seesHierarchies()
                    ? Optional.of(new LoadFailure.Unknown())
                    : Optional.empty();
        }
        if (!knowsWhatIsLoaded) {
            return Optional.empty();
        }
        return switch (failed) {
            case Attempt.NotFound _ ->
                needs(word, List.of()).or(() -> isItself ? Optional.of(new LoadFailure.Unknown()) : Optional.empty());
            case Attempt.Needs(var prerequisites) -> needs(word, prerequisites);
            case Attempt.Conflict(var loaded) -> Optional.of(new LoadFailure.Conflict(loaded));
            case Attempt.Refused _ -> Optional.empty();
        };
    }

    /** Prefers the way that adds the fewest modules to the script's. {@code said} is what the module system asked for. */
    private Optional<LoadFailure.Cause> needs(Word word, List<List<String>> said) {
        List<List<String>> ways = catalog().meantBy(word.prefix()).stream()
                .flatMap(entry -> catalog().waysToLoad(entry).stream())
                .map(way -> way.subList(0, way.size() - 1).stream()
                        .filter(name -> !shell.has(name))
                        .toList())
                .distinct()
                .toList();
        var first = new ArrayList<>(ways.stream()
                .min(Comparator.comparingLong(
                        way -> way.stream().filter(name -> !isInScript(name)).count()))
                .orElse(List.of()));
        said.stream()
                .filter(anyOf ->
                        anyOf.stream().noneMatch(one -> first.stream().anyMatch(name -> Entry.means(one, name))))
                .forEach(anyOf -> first.add(anyOf.getFirst()));
        int choices =
                Math.max(ways.size(), said.stream().mapToInt(List::size).max().orElse(1));
        return first.isEmpty()
                ? Optional.empty()
                : Optional.of(new LoadFailure.Needs(List.copyOf(first), choices, false));
    }

    private boolean isInScript(String fullName) {
        return sequence.loads().stream().anyMatch(word -> Entry.means(word.prefix(), fullName));
    }

    /** Whether a loaded module chooses its folders by a variable that is different in the job. */
    private boolean dependsOnTheJob() {
        return shell.variablesThatChooseFolders()
                .anyMatch(name -> name.startsWith("SLURM")
                        || assigned.contains(name)
                        || jobModules.assigned().contains(name));
    }

    private Attempt attempt(List<String> arguments) {
        Attempt attempt = shell.attempt(arguments, Duration.between(Instant.now(), deadline));
        if (attempt instanceof Attempt.Done done) {
            shell = done.shell();
            untraceable |= done.runsMore() || dependsOnTheJob();
        }
        return attempt;
    }

    /** Reading a tree for the first time has a limit of its own. */
    private Catalog catalog() {
        if (catalog == null) {
            Instant start = Instant.now();
            catalog = jobModules.modules().catalog(tree);
            deadline = deadline.plus(Duration.between(start, Instant.now()));
        }
        return catalog;
    }
}

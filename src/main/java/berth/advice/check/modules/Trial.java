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
 * Tries a script's module lines on one tree. While it is sure of what is loaded, each failure is a snag. After a line
 * that may not run, or that failed, the only snag is a name that is nowhere in the tree.
 */
final class Trial {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Course course;
    private final Destination destination;
    private final Tree tree;
    private final List<Snag> snags = new ArrayList<>();
    private Instant deadline = Instant.now().plus(PATIENCE);
    private Shell shell;
    private Set<String> assigned = Set.of();
    private boolean sure;
    private boolean lost;
    private @Nullable Catalog catalog;

    Trial(Course course, Destination destination, Tree tree) {
        this.course = course;
        this.destination = destination;
        this.tree = tree;
        this.shell = destination.modules().shell(tree);
        this.sure = destination.knowsWhatIsLoaded();
    }

    /** Throws a {@link Problem} if the module system cannot be run, or takes too long. */
    List<Snag> run() {
        for (Course.Step step : course.steps()) {
            if (lost) {
                break;
            }
            if (step.runs()) {
                take(step);
            } else {
                sure = false;
            }
        }
        return snags.stream().map(this::inHindsight).toList();
    }

    private Snag inHindsight(Snag snag) {
        return snag.cause() instanceof Snag.Needs needs
                        && !needs.first().stream().allMatch(shell::has)
                ? new Snag(snag.line(), snag.word(), new Snag.Needs(needs.first(), needs.choices(), true))
                : snag;
    }

    private void take(Course.Step step) {
        ModuleLine line = step.line();
        assigned = step.assigned();
        for (List<String> arguments : line.commands()) {
            if (attempt(arguments) instanceof Attempt.Failed failure) {
                if (step.mayFail()
                        || !arguments.equals(line.commands().getLast())
                        || line.loads().isEmpty()) {
                    sure = false;
                } else {
                    blame(line, failure);
                }
                return;
            }
        }
        sure |= line.kind() == ModuleLine.Kind.PURGES && destination.knowsWhatIsLoaded();
    }

    /** One bad word undoes its whole line, so the words are tried again one by one. */
    private void blame(ModuleLine line, Attempt.Failed ofTheLine) {
        for (Word word : line.loads()) {
            Attempt attempt = line.loads().size() == 1 ? ofTheLine : attempt(List.of("load", word.prefix()));
            if (attempt instanceof Attempt.Failed failure && !lost) {
                Optional<Snag.Cause> cause = cause(word, failure);
                cause.ifPresent(it -> snags.add(new Snag(line, word, it)));
                // It goes on as the corrected script would, so that one mistake makes one finding.
                sure = cause.orElse(null) instanceof Snag.Needs needs
                        && attempt(ModuleLine.command("load", needs.first().stream())) instanceof Attempt.Done
                        && attempt(List.of("load", word.prefix())) instanceof Attempt.Done;
            }
        }
    }

    private Optional<Snag.Cause> cause(Word word, Attempt.Failed failure) {
        boolean isItself = failure instanceof Attempt.NotFound(String name) && name.equals(word.prefix());
        if (isItself && catalog().meantBy(word.prefix()).isEmpty()) {
            return sure || shell.system().seesHierarchies() ? Optional.of(new Snag.Unknown()) : Optional.empty();
        }
        if (!sure) {
            return Optional.empty();
        }
        return switch (failure) {
            case Attempt.NotFound _ ->
                needs(word, List.of()).or(() -> isItself ? Optional.of(new Snag.Unknown()) : Optional.empty());
            case Attempt.Needs(var prerequisites) -> needs(word, prerequisites);
            case Attempt.Conflict(var loaded) -> Optional.of(new Snag.Conflict(loaded));
            case Attempt.Refused _ -> Optional.empty();
        };
    }

    /** Prefers the way that has least that the script does not load anyway. {@code said} is the system's own word. */
    private Optional<Snag.Cause> needs(Word word, List<List<String>> said) {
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
        return first.isEmpty() ? Optional.empty() : Optional.of(new Snag.Needs(List.copyOf(first), choices, false));
    }

    private boolean isInScript(String fullName) {
        return course.loads().stream().anyMatch(word -> Entry.means(word.prefix(), fullName));
    }

    /** Whether a loaded module chooses its folders by a variable that is different in the job. */
    private boolean dependsOnTheJob() {
        return shell.variablesThatChooseFolders()
                .anyMatch(name -> name.startsWith("SLURM")
                        || assigned.contains(name)
                        || destination.assigned().contains(name));
    }

    private Attempt attempt(List<String> arguments) {
        Attempt attempt = shell.attempt(arguments, Duration.between(Instant.now(), deadline));
        if (attempt instanceof Attempt.Done done) {
            shell = done.shell();
            lost |= done.runsMore() || dependsOnTheJob();
        }
        return attempt;
    }

    /** Reading a tree for the first time has a limit of its own. */
    private Catalog catalog() {
        if (catalog == null) {
            Instant start = Instant.now();
            catalog = destination.modules().catalog(tree);
            deadline = deadline.plus(Duration.between(start, Instant.now()));
        }
        return catalog;
    }
}

package berth.sweep.tree;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.engine.Lineage;
import berth.engine.Order;
import berth.engine.Venue;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jobs run among the user's own files, and each notes at its start whether those have changed. See tree.sh. */
public final class LiveTree implements Workspace {
    private static final String SCRIPT = "tree-v1.sh";
    private static final String SWITCH = "BERTH_TREE";

    /** Each task looks at each, on a file system that may be slow. */
    private static final int MOST_FILES = 10_000;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Project project;
    private final List<String> untrackedCode;
    private final String key;
    private final @Nullable String record;

    private LiveTree(Project project, Venue venue, Order order) {
        this.project = project;
        this.untrackedCode = UntrackedCode.of(project, order.inForce());
        this.key = order.key();
        this.record = record(venue);
    }

    /** A job is worth more than the record of it, so whatever goes wrong is only a warning. */
    public static Workspace around(String folder, Venue target, Venue here, Order order, Consumer<String> warnings) {
        String choice = here.caller().variable(SWITCH).orElse("on");
        if (!choice.matches("on|off")) {
            throw new Problem(SWITCH + " cannot be " + Text.shownWord(choice) + "; give on or off");
        }
        try {
            return choice.equals("off")
                    ? PLAIN
                    : Project.around(folder, target, here, false)
                            .<Workspace>map(project -> new LiveTree(project, target, order))
                            .orElse(PLAIN);
        } catch (Problem failure) {
            warnings.accept("the job's commit is not recorded: " + failure.getMessage() + "\n" + SWITCH
                    + "=off stops berth from trying");
            return PLAIN;
        }
    }

    private @Nullable String record(Venue venue) {
        Optional<String> records = venue.caller().stateFolder().map(own -> own + "/trees/");
        if (records.isEmpty() || project.tracked().size() > MOST_FILES) {
            return null;
        }
        String script = records.get() + SCRIPT;
        String names = records.get() + key + ".names";
        Scripts.write(venue.host(), script, Scripts.resource("tree.sh"));
        Scripts.write(
                venue.host(),
                names,
                Stream.concat(project.tracked().stream(), untrackedCode.stream())
                        .collect(joining("\0")));
        return records.get()
                + Scripts.run(venue, "/", PATIENCE, List.of("/bin/sh", script, "record", project.root(), names))
                        .strip();
    }

    @Override
    public Optional<Lineage.Tree> tree(boolean rewritten) {
        return Optional.of(project.tree(untrackedCode, rewritten ? record : null));
    }

    @Override
    public Optional<String> scriptFor(Order order) {
        return Optional.ofNullable(record)
                .flatMap(folder -> ScriptRewrites.prefixed(
                        requireNonNull(order.script()),
                        List.of(
                                "/bin/sh",
                                PathNames.folderOf(folder) + "/" + SCRIPT,
                                "check",
                                PathNames.nameOf(folder),
                                key)));
    }
}

package berth.sweep.tree;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.engine.Lineage;
import berth.engine.Order;
import berth.engine.Venue;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.os.ShellText;
import berth.slurm.option.BatchScript;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Jobs run in a copy of the project as it was at submit, and their results are put in the project. See snapshot.sh. */
public final class TreeCopy implements Workspace {
    public static final Memory USUAL_LIMIT = new Memory(256);

    static final String FOLDER = ".berth-snapshots";
    static final String JOBS = "jobs";

    /** The script in each snapshot that fills it, runs its jobs, moves their results to the project and removes it. */
    private static final String KEEPER = "snapshot.sh";

    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Slurm can send these to a batch script alone, and the keeper stands in its place. */
    private static final String FORWARDED = "HUP INT QUIT USR1 USR2 URG ALRM XCPU";

    /** The folder's own .gitignore keeps it out of git, and so out of the next snapshot. */
    private static final String PREPARE = "mkdir -p -- \"$1\" && echo '*' >\"${1%/*}/.gitignore\"";

    /** The size and name of each file, and of each link that stays in the project. Others would lead astray from the copy. */
    private static final String MEASURE = """
            cd "$1" && xargs -0r sh -c 'find "$@" -prune \\( -type f -o -type l -exec sh -c "$0" sh {} \\; \\) \
            -printf "%s %p\\0" 2>/dev/null; :' 'case $(realpath -m "$1") in "$(pwd -P)"/*) ;; *) false ;; esac' <"$2"
            """;

    private final Project project;
    private final Venue venue;
    private final Lineage.Copy copy;
    private final List<String> untrackedCode;
    private int scripts;

    private TreeCopy(Project project, Venue venue, Order order, Lineage.Copy copy) {
        this.project = project;
        this.venue = venue;
        this.copy = copy;
        this.untrackedCode = UntrackedCode.of(project, order.inForce());
    }

    /** Results of ended jobs are landed first, so that the new copy has them. */
    public static Workspace take(
            String folder, Venue target, Venue here, Order order, SnapshotLimit allowance, SnapshotCleaner cleaner) {
        Project project = find(folder, target, here);
        if (cleaner.clean(project.root() + "/" + FOLDER)) {
            project = find(folder, target, here);
        }
        var taken = new TreeCopy(
                project,
                target,
                order,
                new Lineage.Copy(project.root() + "/" + FOLDER + "/" + order.key(), allowance.limit()));
        try {
            taken.fill(allowance);
            return taken;
        } catch (Problem failure) {
            taken.abandon();
            throw new Problem("no snapshot was taken, so nothing was queued: " + failure.getMessage());
        }
    }

    private static Project find(String folder, Venue target, Venue here) {
        return Project.around(folder, target, here, true)
                .orElseThrow(() -> new Problem("--snapshot copies the files that git does not ignore, and "
                        + Text.shownWord(folder)
                        + " is in no git work tree\nrun `git init` in the project, and list its data in .gitignore"));
    }

    private void fill(SnapshotLimit allowance) {
        run("sh", "-c", PREPARE, "sh", copy.folder());
        write(KEEPER, Scripts.resource(KEEPER));
        write(
                "names",
                Stream.concat(project.tracked().stream(), project.untracked().stream())
                        .collect(joining("\0")));
        List<SnapshotLimit.File> files =
                Text.words(run("sh", "-c", MEASURE, "sh", project.root(), copy.folder() + "/names"), '\0').stream()
                        .map(SnapshotLimit.File::of)
                        .toList();
        write(
                "names",
                allowance.admit(files, project.tracked()).stream()
                        .map(SnapshotLimit.File::name)
                        .collect(joining("\0")));
        runKeeper(venue, copy.folder(), "take", project.inside());
    }

    @Override
    public Optional<Lineage.Tree> tree(boolean rewritten) {
        return Optional.of(project.tree(untrackedCode, null));
    }

    @Override
    public Optional<Lineage.Copy> copy() {
        return Optional.of(copy);
    }

    @Override
    public Optional<String> scriptFor(Order order) {
        String script = requireNonNull(order.script());
        // The target will judge only the script that stands in for it.
        var _ = BatchScript.of(order.given().operands().stream().findFirst().orElse("stdin"), Text.encode(script));
        String name = "script." + ++scripts;
        write(name, script);
        run("chmod", "u+x", copy.folder() + "/" + name);

        // A job that waits for another needs that one's results, whether git ignores them or not.
        String links = order.inForce().name("dependency").isPresent() ? "all" : "ignored";
        boolean asksForTerm = order.inForce().value("signal").orElse("").matches("(?i)R?BR?:((SIG)?TERM|15)(@.*)?");
        String keeper = copy.folder() + "/" + KEEPER;
        List<String> run = List.of(
                "/bin/bash",
                "-p",
                keeper,
                "run",
                name,
                project.inside(),
                links,
                FORWARDED + (asksForTerm ? " TERM" : ""));
        return Optional.of(ScriptRewrites.replaced(
                script, """
                [[ -e %s ]] && exec %s "$@"
                echo "berth: the job's snapshot is gone, or this node cannot see it; berth run --again takes a new one" >&2; exit 125
                """.formatted(Text.shellQuoted(copy.folder() + "/taken"), ShellText.words(run))));
    }

    @Override
    public void queued(List<JobId> jobs) {
        write(JOBS, jobs.stream().map(job -> job + "\n").collect(joining()));
    }

    @Override
    public void abandon() {
        try {
            runKeeper(venue, copy.folder(), "remove");
        } catch (Problem _) {
            // The cause of the abandoning matters more, and is most likely the same.
        }
    }

    /** Has a snapshot's own keeper do something, so that one from an earlier release is treated by its own rules. */
    static String runKeeper(Venue venue, String folder, String... order) {
        List<String> words = Stream.concat(
                        Stream.of("/bin/bash", "-p", PathNames.resolve(folder, KEEPER)), Stream.of(order))
                .toList();
        return Scripts.run(venue, "/", PATIENCE, words);
    }

    private String run(String... words) {
        return Scripts.run(venue, "/", PATIENCE, List.of(words));
    }

    private void write(String name, String text) {
        Scripts.write(venue.host(), copy.folder() + "/" + name, text);
    }
}

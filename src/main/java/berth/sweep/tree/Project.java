package berth.sweep.tree;

import berth.engine.Host;
import berth.engine.Lineage;
import berth.engine.Venue;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The git work tree that a job starts in. Names are relative to its root, and begin with "./".
 *
 * @param root on the target
 * @param inside the way from there to the job's folder: empty, or with a slash at its end
 * @param commit null before the first
 * @param untracked those that git does not ignore
 */
public record Project(
        String root,
        String inside,
        @Nullable String commit,
        boolean edited,
        List<String> tracked,
        List<String> untracked) {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** A folder of data that git does not ignore can take minutes to list. */
    private static final String SECONDS_FOR_UNTRACKED = "3";

    /** Fields end in NUL, and an empty one parts the two lists. It takes no lock, so the user's own git never waits. */
    private static final String DESCRIBE = """
            export GIT_OPTIONAL_LOCKS=0
            root=$(git rev-parse --show-toplevel) && inside=$(git rev-parse --show-prefix) && cd "$root" || exit
            printf '%s\\0' "$root" "$inside" "$(git rev-parse -q --verify HEAD)" "$(git status --porcelain -uno | head -n 1)"
            git ls-files -z --recurse-submodules && printf '\\0' || exit
            timeout "$1" git ls-files -z --others --exclude-standard -x 'slurm-*.out' -x __pycache__ -x /.berth-replaced ||
              [ "$1" != 0 ]
            """;

    /**
     * Where a job in {@code folder} on the target starts. A project that was copied to the target has no .git there, so
     * the work tree {@code here} then speaks for it. Unless {@code whole}, untracked files that are slow to list are left out.
     */
    public static Optional<Project> around(String folder, Venue target, Venue here, boolean whole) {
        Optional<Project> own = at(folder, target, whole);
        if (own.isPresent() || target.sharesFiles()) {
            return own;
        }
        return at(here.caller().folder(), here, whole)
                .flatMap(sent -> sent.copiedTo(target.caller().folder() + "/", folder + "/"));
    }

    Lineage.Tree tree(List<String> untrackedCode, @Nullable String record) {
        return new Lineage.Tree(commit, edited || !untrackedCode.isEmpty(), record);
    }

    private static Optional<Project> at(String folder, Venue venue, boolean whole) {
        List<String> candidates = Stream.iterate(folder, path -> path.length() > 1, PathNames::folderOf)
                .map(path -> path + "/.git")
                .toList();
        if (venue.host().inspectAll(candidates).stream()
                .noneMatch(git -> git.kind() == Host.Status.Kind.FOLDER || git.kind() == Host.Status.Kind.FILE)) {
            return Optional.empty();
        }
        List<String> words = List.of("sh", "-c", DESCRIBE, "sh", whole ? "0" : SECONDS_FOR_UNTRACKED);
        try {
            return Optional.of(read(Text.split(Scripts.run(venue, folder, PATIENCE, words), '\0')));
        } catch (Problem failure) {
            throw new Problem("git cannot list the files of " + Text.shownWord(folder) + ": " + failure.getMessage());
        }
    }

    private static Project read(List<String> fields) {
        List<String> names = fields.subList(4, fields.size());
        int gap = names.indexOf("");
        return new Project(
                fields.get(0),
                fields.get(1),
                fields.get(2).isEmpty() ? null : fields.get(2),
                !fields.get(3).isEmpty(),
                relative(names.subList(0, gap)),
                relative(names.subList(gap, names.size())));
    }

    /** During a merge, git lists a file once for each side. */
    private static List<String> relative(List<String> names) {
        return names.stream()
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(name -> "./" + name)
                .toList();
    }

    /** Both folders end in a slash: the one that stands for this working folder, and the job's. */
    private Optional<Project> copiedTo(String workingFolder, String jobsFolder) {
        if (!workingFolder.endsWith("/" + inside) || jobsFolder.contains("/../")) {
            return Optional.empty();
        }
        String farRoot = workingFolder.substring(0, workingFolder.length() - inside.length() - 1);
        return jobsFolder.startsWith(farRoot + "/")
                ? Optional.of(new Project(
                        farRoot, jobsFolder.substring(farRoot.length() + 1), commit, edited, tracked, untracked))
                : Optional.empty();
    }
}

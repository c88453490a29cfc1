package berth.cluster.ssh;

import berth.model.Caller;
import berth.model.PathNames;
import berth.model.Text;
import berth.os.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rule that maps the working folder to the far side. The project is the git work tree that it lies in, or else the
 * folder itself. The target's folder stands for the project. Without one, the far home stands for this one, and any
 * folder outside the home keeps its path.
 *
 * @param project on this machine
 * @param farProject absolute, or from the far home if it starts with "."
 * @param inside the rest of the way to the working folder: empty, or from a slash on
 * @param holdsHome whether the project is the home folder or lies above it
 */
public record Workplace(String project, String farProject, String inside, boolean holdsHome) {
    public static Workplace of(SshTarget target, Caller caller) {
        String folder = caller.absolute(".");
        Optional<String> home =
                caller.variable("HOME").filter(path -> path.startsWith("/")).map(Workplace::real);
        Predicate<String> holdsHome = path ->
                path.equals("/") || home.flatMap(own -> below(path, own)).isPresent();
        String project = Stream.iterate(folder, holdsHome.negate(), PathNames::folderOf)
                .filter(path -> Files.exists(Disk.path(path + "/.git")))
                .findFirst()
                .orElse(folder);
        String farProject = target.folder()
                .or(() -> home.flatMap(own -> below(own, project)).map(rest -> "." + rest))
                .orElse(project);
        return new Workplace(project, farProject, folder.substring(project.length()), holdsHome.test(project));
    }

    /** Of the working folder. Like {@link #farProject}, it may start from the far home. */
    String far() {
        return farProject + inside;
    }

    /** As the user would write it there. */
    String shown() {
        return far().startsWith("/") ? Text.shownWord(far()) : Text.printable("~" + far().substring(1));
    }

    /** What to say once the working folder has been made. */
    String madeEmpty(String host) {
        return "made the empty folder " + shown() + " on " + host + "; berth run --sync copies the project there";
    }

    String cannotMake(String host) {
        return "cannot make or enter " + shown() + " on " + host + "; name another folder, as in ssh://" + host
                + "/~/FOLDER";
    }

    /** The rest of the path, if it is the folder or lies in it. */
    static Optional<String> below(String folder, String path) {
        return (path + "/").startsWith(folder + "/") ? Optional.of(path.substring(folder.length())) : Optional.empty();
    }

    private static String real(String path) {
        try {
            return Disk.name(Disk.path(path).toRealPath());
        } catch (IOException missing) {
            return path;
        }
    }
}

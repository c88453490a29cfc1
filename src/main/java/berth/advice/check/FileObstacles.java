package berth.advice.check;

import berth.engine.Host;
import berth.engine.TargetFiles;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Queueing;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.FilePattern;
import berth.slurm.option.BatchScript;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The files that would make a job fail only after it had waited its turn. */
public record FileObstacles(TargetFiles host) {
    /** {@code missingFolder} is one that has only to be made, or empty. */
    public record Obstacle(String cause, String remedy, String missingFolder) {
        Obstacle(String cause, String remedy) {
            this(cause, remedy, "");
        }

        public Problem problem() {
            return new Problem(cause + (remedy.isEmpty() ? "" : "; " + remedy));
        }
    }

    /** These stand for the job's node and id in a file's name. No path can hold them. */
    private static final String UNKNOWN = "\0";

    private static final String UNKNOWN_ID = "\0\0";

    /** A job that waits for another, for a time or for its release may be counting on files that do not exist yet. */
    public static boolean mayYetBeCleared(Request request) {
        Queueing queueing = request.queueing();
        return queueing.hold() != Queueing.Hold.NONE || queueing.dependencies() != null || queueing.begin() != null;
    }

    public Optional<Obstacle> toFolder(String folder) {
        Host.Status status = host.inspect(folder);
        return status.kind() == Host.Status.Kind.FOLDER && status.executable()
                ? Optional.empty()
                : obstacle(
                        "cannot run in " + Text.shownWord(folder) + ": " + whyNotAFolder(status),
                        "choose another with --chdir");
    }

    public Optional<Obstacle> toInput(String pattern, Request request, String user) {
        String input = expand(pattern, request, user);
        return !input.equals("/dev/null")
                        && !input.contains(UNKNOWN)
                        && host.inspect(input).kind() == Host.Status.Kind.MISSING
                ? obstacle("the input file " + Text.shownWord(input) + " does not exist", "")
                : Optional.empty();
    }

    public Optional<Obstacle> toOutput(String pattern, Request request, String user) {
        String path = expand(pattern, request, user);
        String folder = PathNames.folderOf(path);
        if (folder.contains(UNKNOWN_ID)) {
            return obstacle(
                    "an output folder that is named after the job's id cannot exist when the job starts",
                    "put %j in the file's name instead");
        }
        if (path.equals("/dev/null") || folder.contains(UNKNOWN)) {
            return Optional.empty();
        }
        if (path.contains(UNKNOWN)) {
            return toWritingIn(folder);
        }
        Host.Status file = host.inspect(path);
        return switch (file.kind()) {
            case FOLDER ->
                obstacle("the output " + Text.shownWord(path) + " is a folder", "name a file in it, such as %j.out");
            case FILE, SPECIAL ->
                file.writable()
                        ? Optional.empty()
                        : obstacle(
                                "the output file " + Text.shownWord(path) + " cannot be written",
                                "choose another with --output or --error");
            case MISSING, HIDDEN -> toWritingIn(folder);
        };
    }

    public Optional<Obstacle> toInterpreter(BatchScript script, Program program) {
        List<String> words = script.interpreter();
        if (words.isEmpty()) {
            return obstacle("the script's first line names no interpreter", "for instance: #!/bin/bash");
        }
        String path = PathNames.resolve(program.folder(), words.getFirst());
        if (!isProgram(path)) {
            return whyNotAProgram(
                    "cannot run the interpreter " + Text.shownWord(words.getFirst()) + " in the script's first line",
                    path);
        }
        boolean searchesPath = PathNames.nameOf(path).equals("env") && words.size() == 2;
        return searchesPath && !words.getLast().startsWith("-") && !canRun(words.getLast(), program)
                ? obstacle(
                        "the script's interpreter " + Text.shownWord(words.getLast()) + " is not on the job's PATH",
                        "install it, or correct the first line")
                : Optional.empty();
    }

    public Optional<Obstacle> toCommand(String command, Program program) {
        String failure = "cannot run " + Text.shownWord(command);
        if (canRun(command, program)) {
            return Optional.empty();
        }
        return command.contains("/")
                ? whyNotAProgram(failure, PathNames.resolve(program.folder(), command))
                : obstacle(failure + ": it is not on the job's PATH", "");
    }

    private Optional<Obstacle> toWritingIn(String folder) {
        Host.Status status = host.inspect(folder);
        String shown = Text.shownWord(folder);
        if (status.kind() == Host.Status.Kind.MISSING) {
            String help = Text.words(folder, '/').contains("~")
                    ? "nothing expands this ~; write the folder in full"
                    : "create it first: mkdir -p " + shown;
            return Optional.of(new Obstacle("the output folder " + shown + " does not exist", help, folder));
        }
        return status.kind() == Host.Status.Kind.FOLDER && status.writable() && status.executable()
                ? Optional.empty()
                : obstacle(
                        "cannot write the output in " + shown + ": " + whyNotAFolder(status),
                        "choose another place with --output or --error");
    }

    /** An array's index is as unknown as its node. */
    private static String expand(String pattern, Request request, String user) {
        String general = request.array() == null ? pattern : pattern.replaceAll("(?<!%)%\\d*a", "%N");
        return FilePattern.expand(general, request, UNKNOWN_ID, user, UNKNOWN);
    }

    private boolean canRun(String command, Program program) {
        Stream<String> candidates = command.contains("/")
                ? Stream.of(command)
                : program.searchPath().stream().map(folder -> folder.isEmpty() ? command : folder + "/" + command);
        return candidates.map(path -> PathNames.resolve(program.folder(), path)).anyMatch(this::isProgram);
    }

    private boolean isProgram(String path) {
        Host.Status status = host.inspect(path);
        return status.kind() == Host.Status.Kind.FILE && status.executable();
    }

    private Optional<Obstacle> whyNotAProgram(String failure, String path) {
        return switch (host.inspect(path).kind()) {
            case MISSING -> obstacle(failure + ": it does not exist", "");
            case FILE -> obstacle(failure + ": it is not executable", "run chmod +x on it");
            case FOLDER, SPECIAL -> obstacle(failure + ": it is not a file", "");
            case HIDDEN -> obstacle(failure + ": you lack permission", "");
        };
    }

    private static String whyNotAFolder(Host.Status status) {
        return switch (status.kind()) {
            case MISSING -> "it does not exist";
            case FILE, SPECIAL -> "it is not a folder";
            case FOLDER, HIDDEN -> "you lack permission";
        };
    }

    private static Optional<Obstacle> obstacle(String cause, String remedy) {
        return Optional.of(new Obstacle(cause, remedy));
    }
}

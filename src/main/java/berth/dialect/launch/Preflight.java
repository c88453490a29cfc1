package berth.dialect.launch;

import berth.dialect.SlurmCommands;
import berth.engine.Host;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.FilePattern;
import berth.slurm.option.BatchScript;
import java.util.List;
import java.util.stream.Stream;

/** Finds at submit what would otherwise fail only after the job had waited its turn. */
record Preflight(Host host) {
    /** These stand for the job's node and id in a file's name. No path can hold them. */
    private static final String UNKNOWN = "\0";

    private static final String UNKNOWN_ID = "\0\0";

    void checkFolder(String folder) {
        Host.Status status = host.inspect(folder);
        if (status.kind() != Host.Status.Kind.FOLDER || !status.executable()) {
            throw new Problem("cannot run in " + Text.shownWord(folder) + ": " + whyNotAFolder(status)
                    + "; choose another with --chdir");
        }
    }

    void checkStreams(Request request, Request.Streams streams, String user) {
        Stream.of(streams.output(), streams.error())
                .distinct()
                .forEach(pattern -> checkOutput(expand(pattern, request, user)));
        String input = expand(streams.input(), request, user);
        if (!input.equals("/dev/null")
                && !input.contains(UNKNOWN)
                && host.inspect(input).kind() == Host.Status.Kind.MISSING) {
            throw new Problem("the input file " + Text.shownWord(input) + " does not exist");
        }
    }

    void checkInterpreter(BatchScript script, Program program) {
        List<String> words = script.interpreter();
        if (words.isEmpty()) {
            throw new Problem("the script's first line names no interpreter; for instance: #!/bin/bash");
        }
        String interpreter = words.getFirst();
        String path = PathNames.resolve(program.folder(), interpreter);
        if (!isProgram(path)) {
            throw new Problem("cannot run the interpreter " + Text.shownWord(interpreter)
                    + " in the script's first line: " + whyNotAProgram(path));
        }
        boolean searchesPath = PathNames.nameOf(interpreter).equals("env") && words.size() == 2;
        if (searchesPath && !words.getLast().startsWith("-") && !canRun(words.getLast(), program)) {
            throw new Problem("the script's interpreter " + Text.shownWord(words.getLast())
                    + " is not on the job's PATH;" + " install it, or correct the first line");
        }
    }

    void checkCommand(String command, Program program) {
        if (!canRun(command, program) && !SlurmCommands.has(command)) {
            throw new Problem("cannot run " + Text.shownWord(command) + ": "
                    + (command.contains("/")
                            ? whyNotAProgram(PathNames.resolve(program.folder(), command))
                            : "it is not on the job's PATH"));
        }
    }

    /** An array's index is as unknown as its node. */
    private static String expand(String pattern, Request request, String user) {
        String general = request.array() == null ? pattern : pattern.replaceAll("(?<!%)%\\d*a", "%N");
        return FilePattern.expand(general, request, UNKNOWN_ID, user, UNKNOWN);
    }

    private String whyNotAProgram(String path) {
        return switch (host.inspect(path).kind()) {
            case MISSING -> "it does not exist";
            case FILE -> "it is not executable; run chmod +x on it";
            case FOLDER, SPECIAL -> "it is not a file";
            case HIDDEN -> "you lack permission";
        };
    }

    private void checkOutput(String path) {
        if (path.equals("/dev/null")) {
            return;
        }
        String folder = PathNames.folderOf(path);
        if (folder.contains(UNKNOWN_ID)) {
            throw new Problem("an output folder that is named after the job's id cannot exist when the job starts;"
                    + " put %j in the file's name instead");
        }
        if (folder.contains(UNKNOWN)) {
            return;
        }
        if (!path.contains(UNKNOWN)) {
            Host.Status file = host.inspect(path);
            if (file.kind() == Host.Status.Kind.FOLDER) {
                throw new Problem(
                        "the output " + Text.shownWord(path) + " is a folder; name a file in it, such as %j.out");
            }
            if (file.kind() == Host.Status.Kind.FILE || file.kind() == Host.Status.Kind.SPECIAL) {
                if (file.writable()) {
                    return;
                }
                throw new Problem("the output file " + Text.shownWord(path)
                        + " cannot be written; choose another with --output or --error");
            }
        }
        Host.Status status = host.inspect(folder);
        if (status.kind() == Host.Status.Kind.MISSING) {
            throw new Problem("the output folder " + Text.shownWord(folder)
                    + " does not exist; create it first: mkdir -p " + Text.shownWord(folder));
        }
        if (status.kind() != Host.Status.Kind.FOLDER || !status.writable() || !status.executable()) {
            throw new Problem("cannot write the output in " + Text.shownWord(folder) + ": " + whyNotAFolder(status)
                    + "; choose another place with --output or --error");
        }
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

    private static String whyNotAFolder(Host.Status status) {
        return switch (status.kind()) {
            case MISSING -> "it does not exist";
            case FILE, SPECIAL -> "it is not a folder";
            case FOLDER, HIDDEN -> "you lack permission";
        };
    }
}

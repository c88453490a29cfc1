package berth.advice.why;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Tells the messages in a job's error output that ended it from those that it got past. */
record ErrorLines(List<String> lines) {
    /** Launchers print much after the error that ended a program, but one that is further up was survived. */
    private static final int MOST_LINES_AFTER_FATAL = 300;

    private static final Pattern ERROR = anyOf(
            "(?:Error|Exception)(?::|$)",
            "(?i:\\b(?:error|fatal|panic):)|\\b(?:ERROR|FATAL)\\b|^Error in ",
            "No such file or directory|Permission denied|No space left on device|Disk quota exceeded",
            ": (?:command )?not found|error while loading shared libraries",
            "Segmentation fault|Assertion .* failed");

    /** What launchers, wrappers and the other ranks say once a process has died of something else. */
    private static final Pattern KNOCK_ON = anyOf(
            "^(?:srun|slurmstepd|berth|mpirun|mpiexec|make(?:\\[\\d+])?): ",
            "torch[./]distributed[./]elastic|ChildFailedError|Process(?:Raised|Exited)Exception|SignalException",
            "CalledProcessError|BrokenPipeError|BrokenProcessPool|EOFError|MPI_ABORT|MPI_Abort",
            "NCCL|nccl\\w+Error|Dist(?:Backend|Network)Error|Connection (?:closed|reset) by peer",
            "(?i:exit(?:ed with)? ?(?:code|status)|\\b(?:training|job|command|run|step)\\W* failed\\W*$)");

    /** After these, Python prints an exception that only wraps the last one, or that it ignores. */
    private static final Pattern STARTS_AN_ASIDE =
            anyOf("The above exception was the direct cause", "Exception ignored ");

    private static final Pattern WARNING =
            anyOf("\\bWARN(?:ING)?\\b|Warning:|\\bwarning:", "(?i:\\b(?:retrying|trying again|falling back)\\b)");

    /** What comes of a module or an environment that was not loaded. */
    private static final Pattern MISSING_SOFTWARE = anyOf(
            "ModuleNotFoundError|ImportError|there is no package called",
            ": (?:command )?not found|cannot open shared object file|error while loading shared libraries",
            "\\.h(?:pp)?: No such file");

    /** The last line that shows the clue, if the job may have failed of it. */
    Optional<String> fatal(Clue clue) {
        int last = lines.size() - 1;
        int at = IntStream.iterate(last, i -> i >= 0, i -> i - 1)
                .filter(i -> clue.isIn(lines.get(i)))
                .findFirst()
                .orElse(-1);
        if (at < 0) {
            return Optional.empty();
        }
        Optional<String> later = lastFrom(at + 1);
        if (clue.isAboutSetUp()) {
            // Of several modules that fail, the others may only have needed the first.
            return later.map(ErrorLines::followsFromSetUp).orElse(true) ? first(clue) : Optional.empty();
        }
        boolean survived =
                later.isPresent() || last - at >= MOST_LINES_AFTER_FATAL || (at < last && isWarning(lines.get(at)));
        return survived ? Optional.empty() : Optional.of(lines.get(at));
    }

    Optional<String> first(Clue clue) {
        return lines.stream().filter(clue::isIn).findFirst();
    }

    /** The last error that is one in its own right. */
    Optional<String> last() {
        return lastFrom(Math.max(0, lines.size() - MOST_LINES_AFTER_FATAL));
    }

    private Optional<String> lastFrom(int start) {
        String last = null;
        boolean aside = false;
        for (String line : lines.subList(start, lines.size())) {
            if (STARTS_AN_ASIDE.matcher(line).find()) {
                aside = true;
            } else if (isError(line)) {
                if (!aside && !KNOCK_ON.matcher(line).find()) {
                    last = line;
                }
                aside = false;
            }
        }
        return Optional.ofNullable(last);
    }

    /** Indented lines are a traceback's source code, or go on from the line above. */
    private static boolean isError(String line) {
        return !line.startsWith(" ")
                && !isWarning(line)
                && (ERROR.matcher(line).find() || Arrays.stream(Clue.values()).anyMatch(clue -> clue.isIn(line)));
    }

    private static boolean isWarning(String line) {
        return WARNING.matcher(line).find();
    }

    private static boolean followsFromSetUp(String error) {
        return MISSING_SOFTWARE.matcher(error).find()
                || Arrays.stream(Clue.values()).anyMatch(clue -> clue.isAboutSetUp() && clue.isIn(error));
    }

    private static Pattern anyOf(String... signs) {
        return Pattern.compile(String.join("|", signs));
    }
}

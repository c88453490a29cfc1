package berth.cluster;

import berth.engine.Host;
import berth.engine.Piece;
import berth.model.Text;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where Slurm's commands run and the jobs' files can be read. Everything that the engine does goes through it. */
public interface LoginNode {
    /**
     * One of Slurm's commands. Its words reach it as they are, and no shell reads them.
     *
     * @param enough once its output holds this, the command is ended and counts as having succeeded
     */
    record Command(
            List<String> words,
            Map<String, String> environment,
            String folder,
            String input,
            @Nullable Pattern enough) {
        public Command {
            words = List.copyOf(words);
            environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        }
    }

    record Reply(int status, String out, String errors) {
        private static final Pattern OUT_OF_TOUCH = Pattern.compile(
                "Socket timed out|Unable to contact slurm controller|Zero Bytes were transmitted|Connection (refused|reset)"
                        + "|temporarily un|Transport endpoint|in standby mode|Communication \\w+ failure|no answer");

        static Reply none(String command) {
            return new Reply(1, "", command + ": no answer");
        }

        /** Whether it failed for a cause that passes, and so may or may not have been acted on. */
        boolean isOutOfTouch() {
            return status != 0 && OUT_OF_TOUCH.matcher(errors).find();
        }

        /** What it said on standard error, fit for a terminal. */
        List<String> remarks() {
            return errors.lines()
                    .filter(line -> !line.isBlank())
                    .map(Text::printable)
                    .toList();
        }

        String complaint() {
            String said = String.join("\n", remarks()).replaceAll("(?m)^\\w+: error: ", "");
            return said.isEmpty() ? "Slurm's command failed with status " + status + " and said nothing" : said;
        }
    }

    Reply run(Command command);

    Host files();

    Piece piece(String path, long offset, int limit);
}

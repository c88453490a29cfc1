package berth.cluster;

import berth.engine.Futures;
import berth.engine.Host;
import berth.model.Text;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where Slurm's commands run and the jobs' files can be read. Everything that the engine does goes through it. */
public interface LoginNode {
    /**
     * One of Slurm's commands. Its words reach it as they are, and no shell reads them.
     *
     * @param enough once its output holds this, the command is ended and counts as having succeeded
     * @param patience after which it is killed, and its reply is {@link Reply#none}
     */
    record Command(
            List<String> words,
            Map<String, String> environment,
            String folder,
            String input,
            @Nullable Pattern enough,
            Duration patience) {
        /** Longer than Slurm's commands take to give up on a controller by themselves. */
        private static final Duration USUAL_PATIENCE = Duration.ofMinutes(3);

        public Command(
                List<String> words,
                Map<String, String> environment,
                String folder,
                String input,
                @Nullable Pattern enough) {
            this(words, environment, folder, input, enough, USUAL_PATIENCE);
        }

        public Command {
            words = List.copyOf(words);
            environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        }
    }

    record Reply(int status, String out, String errors) {
        private static final Pattern OUT_OF_TOUCH = Pattern.compile(
                "Socket timed out|Unable to contact slurm controller|Zero Bytes were transmitted|Connection (refused|reset)"
                        + "|temporarily un|Transport endpoint|in standby mode|Communication \\w+ failure|no answer");

        public static Reply of(Host.Reply reply) {
            return new Reply(reply.status(), reply.out(), reply.errors());
        }

        public static Reply none(String command) {
            return new Reply(1, "", command + ": no answer");
        }

        /** Whether it failed for a cause that passes, and so may or may not have been acted on. */
        public boolean isOutOfTouch() {
            return status != 0 && OUT_OF_TOUCH.matcher(errors).find();
        }

        /** What it said on standard error, fit for a terminal. */
        public List<String> remarks() {
            return errors.lines()
                    .filter(line -> !line.isBlank())
                    .map(Text::printable)
                    .toList();
        }

        public String complaint() {
            String said = String.join("\n", remarks()).replaceAll("(?m)^\\w+: error: ", "");
            return said.isEmpty() ? "Slurm's command failed with status " + status + " and said nothing" : said;
        }
    }

    /** A connection that is lost gives a reply that is out of touch. */
    Reply run(Command command);

    /** All at once, with the replies in the same order. */
    default List<Reply> runAll(List<Command> commands) {
        List<CompletableFuture<Reply>> replies = commands.stream()
                .map(command -> Futures.inBackground(() -> run(command)))
                .toList();
        return replies.stream().map(Futures::join).toList();
    }

    /** A program that stays, with pipes for its streams. Start-up files may print on them first. */
    Process start(List<String> words, Map<String, String> environment) throws IOException;

    Host files();
}

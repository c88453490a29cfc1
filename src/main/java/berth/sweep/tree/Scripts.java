package berth.sweep.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import berth.engine.Host;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Text;
import berth.os.ShellText;
import berth.slurm.option.BatchScript;
import berth.slurm.option.Directives;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** This package's shell scripts, and the two ways in which a job's script comes to call one. */
final class Scripts {
    private static final Pattern OF_A_SHELL = Pattern.compile("#!\\h*\\S*/(env\\h+(-S\\h*)?)?(ba|da|k|z)?sh(\\h.*)?");

    private Scripts() {}

    static String resource(String name) {
        try (InputStream in = requireNonNull(Scripts.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static void write(Host host, String path, String text) {
        try {
            host.write(path, Text.encode(text));
        } catch (IOException failure) {
            throw new Problem("cannot write " + Text.shownWord(path) + ": " + failure.getMessage());
        }
    }

    /** Gives the output, or throws what the command said. */
    static String run(Venue venue, String folder, Duration patience, List<String> words) {
        Host.Reply reply = venue.host()
                .run(new Host.Command(words, venue.caller().environment(), folder, patience))
                .orElseThrow(() -> new Problem("there was no answer within " + patience.toSeconds() + " s"));
        if (reply.status() != 0) {
            throw new Problem(String.join(
                    "\n", reply.errors().lines().limit(5).map(Text::printable).toList()));
        }
        return reply.out();
    }

    /**
     * A shell script that first runs the command in silence, whatever comes of it. The command shares the first line
     * of code, so every line keeps its number. Empty where that could change what the script does.
     */
    static Optional<String> prefixed(String script, List<String> command) {
        int body = endOfHeader(script);
        String prefix = ShellText.words(command) + " </dev/null >/dev/null 2>&1 || :; ";
        String code = script.substring(body).stripLeading();
        // A script that begins with a quote is usually one for two languages at once.
        boolean safe = OF_A_SHELL.matcher(script.lines().findFirst().orElse("")).matches()
                && !code.isEmpty()
                && "'\"".indexOf(code.charAt(0)) < 0
                && !BatchScript.ASKS_FOR_ITS_PATH.matcher(script).find()
                && Text.encode(script + prefix).length <= BatchScript.LARGEST_BYTES;
        return safe ? Optional.of(script.substring(0, body) + prefix + script.substring(body)) : Optional.empty();
    }

    /**
     * A script with the same directives that runs {@code lines}, which never return. The original's code follows, for
     * whoever reads the job's script. It is bash with -p so that exported functions, such as {@code module}, pass.
     */
    static String replaced(String script, String lines) {
        int body = endOfHeader(script);
        int directives = Math.min(body, (script + "\n").indexOf('\n') + 1);
        return "#!/bin/bash -p\n" + script.substring(directives, body) + "\n" + lines + script.substring(body);
    }

    private static int endOfHeader(String script) {
        int end = 0;
        while (end < script.length()) {
            int next = script.indexOf('\n', end);
            int after = next < 0 ? script.length() : next + 1;
            if (!Directives.isCommentOrBlank(script.substring(end, next < 0 ? after : next))) {
                break;
            }
            end = after;
        }
        return end;
    }
}

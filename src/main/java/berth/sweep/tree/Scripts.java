package berth.sweep.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import berth.engine.Host;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Puts this package's shell scripts on the target, and runs them there. */
final class Scripts {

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
}

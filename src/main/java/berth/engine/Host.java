package berth.engine;

import static java.util.Objects.requireNonNull;

import berth.model.User;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The machine that jobs are submitted on: its files and its commands, as the user has them. It may be at the far end
 * of a network, so each method is one round trip, and may throw {@link Unreachable}. Any thread may call. Paths are
 * absolute.
 */
public interface Host extends TargetFiles {
    /** {@code HIDDEN} means that a folder on the way may not be entered. */
    record Status(Kind kind, boolean writable, boolean executable) {
        public Status {
            requireNonNull(kind);
        }

        public enum Kind {
            FILE,
            FOLDER,
            SPECIAL,
            MISSING,
            HIDDEN
        }
    }

    /**
     * Its words reach the program as they are.
     *
     * @param environment all of its variables
     * @param folder where it runs; "/" stands in for one that is empty or cannot be entered
     * @param patience after which it is killed, with all that it has started
     */
    record Command(List<String> words, Map<String, String> environment, String folder, Duration patience) {
        public Command {
            words = List.copyOf(words);
            environment = Collections.unmodifiableMap(new LinkedHashMap<>(environment));
        }
    }

    record Reply(int status, String out, String errors) {}

    /** Empty if the command's time ran out. The status is 127 if there is no such program. */
    Optional<Reply> run(Command command);

    /** In the order of the paths. */
    List<Status> inspectAll(List<String> paths);

    /** At most {@code limit} bytes of each, by path. Only regular files that can be read are there. */
    Map<String, byte[]> readAll(List<String> paths, int limit);

    /** Only of a regular file, since reading a pipe or a device would take the output from its real reader. */
    Piece piece(String path, long offset, int limit);

    /** The names in a folder, in order; none if it cannot be read. */
    List<String> list(String folder);

    /** Replaces the file in one step. It, and any folder that is made for it, is for the user alone. */
    void write(String path, byte[] content) throws IOException;

    User user();

    /** The folder that berth is unpacked in there, if it is. */
    Optional<String> release();
}

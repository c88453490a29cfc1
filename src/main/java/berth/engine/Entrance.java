package berth.engine;

import java.io.IOException;
import java.util.List;

/**
 * A way to run a program as the user on a node of one of their jobs.
 *
 * @param name for a message that says which way failed
 */
public record Entrance(String name, Starter starter) {
    public interface Starter {
        /** Any user may see the words. The streams carry any bytes, but start-up files may print before the program does. */
        Process start(List<String> words) throws IOException;
    }
}

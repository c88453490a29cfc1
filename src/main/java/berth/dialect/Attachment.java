package berth.dialect;

import java.util.List;

/**
 * How a relay is to make the streams of a step's tasks.
 *
 * @param appends whether files keep what they hold
 */
public record Attachment(String shepherdSocket, Buffering buffering, boolean appends, List<Streams> tasks) {
    /** The task reads the relay's own input. */
    public static final String OWN_INPUT = "own";

    /** The relay reads its input, and gives each such task a copy. */
    public static final String COPIED_INPUT = "copy";

    /** As the first task's input: all three of its streams are a new terminal, which stands in for the relay's. */
    public static final String TERMINAL = "terminal";

    public static final String OWN_OUTPUT = "out";
    public static final String OWN_ERROR = "err";

    /** The relay reads these names. */
    public enum Buffering {
        /** Whole lines, so that tasks do not garble each other's. */
        LINES,
        /** Whatever comes. */
        BYTES,
        /** Whatever comes, and through a terminal, so that a task's C library does not hold it back either. */
        NONE
    }

    /** Each stream is an absolute path, or one of the words above. The label goes before each line. */
    public record Streams(String label, String input, String output, String error) {}

    public Attachment {
        tasks = List.copyOf(tasks);
    }
}

package berth.dialect;

import java.util.List;
import java.util.SortedMap;

/** What a relay passes on while it stays with a step. */
public sealed interface StepNews {
    /** At least one of the two numbers is zero. */
    record Exit(int code, int signal) {
        public int shellStatus() {
            return signal == 0 ? code : 128 + signal;
        }
    }

    /** Tasks that failed at about the same time, by their numbers. */
    record Failed(SortedMap<Integer, Exit> tasks) implements StepNews {}

    /** How each task stood when something happened to the whole step. Shepherds write these names. */
    record Standing(Occasion occasion, List<State> tasks) implements StepNews {
        public enum Occasion {
            /** A first Ctrl-C, which alone of these does not end the step. */
            ASKED,
            INTERRUPTED,
            /** The relay was told to end. */
            TERMINATED,
            CANCELLED,
            TIMED_OUT,
            BAD_EXIT,
            /** The wait after the first task's exit is over. */
            WAITED
        }

        public enum State {
            RUNNING,
            FAILED,
            EXITED
        }
    }

    /** The relay could not make a task's input (0), output or error stream. */
    record Unopened(int stream, String name, String reason) implements StepNews {}
}

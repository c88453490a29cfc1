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

    /**
     * Tasks that failed at about the same time, by their numbers.
     *
     * @param starved whether the kernel has killed any of the step's processes for want of memory
     */
    record Failed(SortedMap<Integer, Exit> tasks, boolean starved) implements StepNews {}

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

    /**
     * The step is being ended, because its MPI ranks cannot go on. Shepherds write these names.
     *
     * @param task the one at fault; any, for {@link Fault#PMIX}
     * @param detail the limit that it broke, or the start of an unknown request
     */
    record Broken(Fault fault, int task, String detail) implements StepNews {
        public enum Fault {
            ABORTED,
            /** It ended between MPI_Init and MPI_Finalize. */
            LEFT,
            /** It ended before MPI_Init, which another has called. */
            ABSENT,
            TOO_LONG,
            TOO_MANY,
            UNREAD,
            UNKNOWN,
            PMIX
        }
    }

    /** The relay could not make a task's input (0), output or error stream. */
    record Unopened(int stream, String name, String reason) implements StepNews {}
}

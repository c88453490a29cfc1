package berth.model;

/** What can be done to a queued job. */
public sealed interface Control {
    /** Ends it, or takes it out of the queue. */
    record Cancel() implements Control {}

    record Signal(int number, Recipients recipients) implements Control {
        public enum Recipients {
            /** Every step but the batch script. */
            STEPS,
            /** The batch shell, and not its children. */
            BATCH_SHELL,
            EVERYTHING
        }
    }

    record Hold(Queueing.Hold by) implements Control {}

    record Release() implements Control {}

    /** Stops a batch job if it runs, and puts it back in the queue. */
    record Requeue(boolean held) implements Control {}
}

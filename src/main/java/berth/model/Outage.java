package berth.model;

import java.time.Instant;

/** A device that no new job gets. A job that holds it keeps it. {@code device} is its id. */
public record Outage(String node, String device, Cause cause, String reason, Instant since) {
    /** A device may be out for several causes at once. The first is the one to show. */
    public enum Cause {
        /** By {@code berth device drain}, until {@code resume}. */
        DRAINED,
        /** It failed its health check, or does not answer. */
        FAULTY,
        /** A process that no job holding it owns is computing on it. */
        OCCUPIED,
        /** Its last reading is too old to rule that out. A new one is on its way. */
        UNCHECKED
    }

    /** Whether it only awaits the device's next reading. */
    public boolean isBrief() {
        return cause == Cause.UNCHECKED;
    }
}

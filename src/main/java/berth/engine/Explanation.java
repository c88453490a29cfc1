package berth.engine;

/** Why a job waits, or why it ended as it did. */
public record Explanation(String job) {}

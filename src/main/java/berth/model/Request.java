package berth.model;

import org.jspecify.annotations.Nullable;

/**
 * A job as its owner asked for it.
 *
 * @param command the script or program with its arguments, only for showing
 * @param streams null for a job that {@code srun} holds, whose streams are that command's
 */
public record Request(
        String name,
        @Nullable String comment,
        @Nullable String partition,
        @Nullable TimeLimit timeLimit,
        Resources resources,
        String folder,
        @Nullable String command,
        @Nullable Streams streams,
        boolean requeue) {

    /** Patterns for file names, such as "slurm-%j.out", relative to the job's folder. */
    public record Streams(String input, String output, String error) {}

    public boolean batch() {
        return streams != null;
    }
}

package berth.engine;

import berth.model.Program;
import berth.model.Request;
import org.jspecify.annotations.Nullable;

/** A job to queue. {@code folder} and {@code session} are the submitting process's. Only a batch job has a recipe. */
public record Submission(
        String key,
        String folder,
        long session,
        Request request,
        Program program,
        @Nullable Recipe recipe) {}

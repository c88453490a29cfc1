package berth.engine;

import berth.model.Program;
import berth.model.Request;

/** A job to queue. {@code folder} and {@code session} are the submitting process's. */
public record Submission(String key, String folder, long session, Request request, Program program) {}

package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.Explanation;
import berth.model.JobRef;
import berth.model.Problem;

/** Tells why the embedded engine's jobs wait or have ended. */
record Explanations(EmbeddedEngine engine) {
    Explanation of(Explanation.Query query) {
        return of(java.util.Objects.requireNonNull(query.job()));
    }

    Explanation of(JobRef job) {
        throw new Problem("jobs cannot be explained yet");
    }
}

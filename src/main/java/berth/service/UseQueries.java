package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.model.Problem;

/** Tells what the embedded engine's jobs used. */
record UseQueries(EmbeddedEngine engine) {
    Uses answer(UseQuery query) {
        throw new Problem("jobs are not sampled yet");
    }
}

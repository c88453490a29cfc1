package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.Overview;
import berth.model.Problem;

/** Tells of the embedded engine's queue. */
record Overviews(EmbeddedEngine engine) {
    Overview now() {
        throw new Problem("the queue cannot be shown yet");
    }
}

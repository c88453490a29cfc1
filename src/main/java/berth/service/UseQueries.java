package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.UseQuery;
import berth.engine.Uses;

/** Tells what the embedded engine's jobs used. */
record UseQueries(EmbeddedEngine engine) {
    Uses answer(UseQuery query) {
        return engine.uses().answer(query);
    }
}

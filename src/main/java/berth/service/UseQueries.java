package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.UseQuery;
import berth.engine.Uses;
import berth.os.Heap;

/** Tells what the embedded engine's jobs used. */
record UseQueries(EmbeddedEngine engine) {
    Uses answer(UseQuery query) {
        // A long history comes in many pages, and each leaves megabytes behind.
        Heap.tidy();
        return engine.uses().answer(query);
    }
}

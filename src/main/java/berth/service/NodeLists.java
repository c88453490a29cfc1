package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.NodeList;
import berth.model.Problem;

/** Tells what is free on the embedded engine's nodes. */
record NodeLists(EmbeddedEngine engine) {
    NodeList now() {
        throw new Problem("nodes cannot be listed yet");
    }
}

package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.DeviceOrder;
import berth.engine.Survey;
import berth.model.Problem;

/** Tells of the embedded engine's devices, and drains them. */
record Surveys(EmbeddedEngine engine) {
    Survey take(Survey.Scope scope) {
        throw new Problem("devices are not read yet");
    }

    boolean obey(DeviceOrder order) {
        throw new Problem("devices cannot be drained yet");
    }
}

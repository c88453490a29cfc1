package berth.engine;

import berth.model.Problem;

/** The target gave no answer, so nothing is known of what was asked of it. */
public final class Unreachable extends Problem {
    public Unreachable(String message) {
        super(message);
    }
}

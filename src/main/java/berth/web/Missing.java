package berth.web;

import berth.model.Problem;

/** An address that leads to nothing. */
public final class Missing extends Problem {
    public Missing(String message) {
        super(message);
    }
}

package berth.web;

import berth.model.Problem;

/** An address that leads to nothing. */
public final class NotFound extends Problem {
    public NotFound(String message) {
        super(message);
    }
}

package berth.model;

import static java.util.Objects.requireNonNull;

/** Something the user can put right. The message names the cause and the way out, and is shown with no stack trace. */
public class Problem extends RuntimeException {
    public Problem(String message) {
        super(message, null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}

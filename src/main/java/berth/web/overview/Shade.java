package berth.web.overview;

import java.util.Locale;

/** The colour of a GPU or a node. Its name is one in overview.css. */
enum Shade {
    FREE("Free"),
    BUSY("In use"),
    /** Measured, and doing next to nothing. */
    IDLE("Held but idle"),
    /** Nothing holds it, but no job could get it now. */
    CLOSED("Unavailable"),
    OUT("Out of service");

    final String title;

    Shade(String title) {
        this.title = title;
    }

    boolean isHeld() {
        return this == BUSY || this == IDLE;
    }

    @Override
    public String toString() {
        return "is-" + name().toLowerCase(Locale.ROOT);
    }
}

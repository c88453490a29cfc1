package berth.embedded;

import berth.model.Site;

/** Where the engine's site comes from. */
public interface SiteSource {
    /** With the devices that are there now. */
    Site current();

    /** Reads it afresh. If that throws a {@link berth.model.Problem}, the current one stays. */
    Site reload();
}

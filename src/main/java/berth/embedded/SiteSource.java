package berth.embedded;

import berth.model.Confinement;
import berth.model.Site;
import berth.model.User;

/** Where the engine's site comes from. */
public interface SiteSource {
    /** With the devices that are there now. */
    Site current();

    Confinement confinement();

    /** Reads it afresh. If that throws a {@link berth.model.Problem}, the current one stays. */
    Site reload();

    /** Brings the accounts that go by Unix groups up to date for this user. It may wait for a directory. */
    void meet(User user);
}

package berth.engine;

import berth.model.Site;
import berth.model.Upkeep;
import berth.model.User;
import java.time.Instant;

/** What a target is made of, and who is asking. */
public record Layout(Instant taken, Site site, Upkeep upkeep, User user) {}

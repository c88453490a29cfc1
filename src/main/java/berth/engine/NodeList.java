package berth.engine;

import java.time.Instant;

/** A target's nodes, with what is free on each. */
public record NodeList(Instant taken) {}

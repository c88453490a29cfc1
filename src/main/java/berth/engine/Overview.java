package berth.engine;

import java.time.Instant;

/** The jobs that run, and the head of the queue, in the terms that every engine has. */
public record Overview(Instant taken) {}

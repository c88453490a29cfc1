package berth.pin;

import java.util.Map;

/**
 * A process above the rank.
 *
 * @param environment as it was started with; empty if that may not be read
 * @param cpus how many its affinity mask has
 */
public record Ancestor(Map<String, String> environment, int cpus) {}

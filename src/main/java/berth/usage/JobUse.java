package berth.usage;

/** What one run of one job used. */
public record JobUse(String job) {}

package berth.model;

/**
 * Who submitted a job, and from where.
 *
 * @param key chosen by the client, so that asking twice makes one job
 */
public record Origin(String key, User user, String host, String folder, long session) {}

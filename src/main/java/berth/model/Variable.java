package berth.model;

/**
 * One that a site gives to its jobs and shells.
 *
 * @param isFolder whether the value is a folder that berth makes for the rehearsal, as for $SCRATCH
 */
public record Variable(String name, String value, boolean isFolder) {}

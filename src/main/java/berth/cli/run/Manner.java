package berth.cli.run;

/**
 * How {@code berth run} speaks to its user.
 *
 * @param targetOption what a later command must repeat to reach the same queue
 */
record Manner(String targetOption, boolean quiet) {
    /** One of berth's commands, as the user can paste it. */
    String command(String words) {
        return "berth " + targetOption + words;
    }
}

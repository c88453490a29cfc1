package berth.web;

/** The entries of the portal's menu, in its order. */
public enum Section {
    OVERVIEW("Overview", "/"),
    JOBS("Jobs", "/jobs"),
    NEW_JOB("New job", "/new"),
    INTERACTIVE("Interactive", "/interactive"),
    USAGE("Usage", "/usage");

    final String title;
    final String path;

    Section(String title, String path) {
        this.title = title;
        this.path = path;
    }
}

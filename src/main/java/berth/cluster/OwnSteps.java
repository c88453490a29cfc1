package berth.cluster;

/** The names of the steps that berth adds to a job. They are none of the job's work, and so none of its failures. */
public final class OwnSteps {
    public static final String SAMPLER = "berth-sampler";
    static final String PORTAL = "berth-portal";

    private OwnSteps() {}

    public static boolean includes(String name) {
        return name.equals(SAMPLER) || name.equals(PORTAL);
    }
}

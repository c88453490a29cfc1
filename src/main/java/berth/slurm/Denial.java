package berth.slurm;

import berth.model.Problem;

/** A request that Slurm's controller turns down. Its commands put their own words before the reason. */
public final class Denial extends Problem {
    public static final String ACCESS = "Access/permission denied";
    public static final String ACCOUNT = "Invalid account or account/partition combination specified";
    public static final String ARRAY = "Invalid job array specification";
    public static final String DEPENDENCY = "Job dependency problem";
    public static final String FEATURE = "Invalid feature specification";
    public static final String GRES = "Invalid generic resource (gres) specification";
    public static final String JOB_ID = "Invalid job id specified";
    public static final String JOB_OVER = "Job/step already completing or completed";
    public static final String NODES_BUSY = "Requested nodes are busy";
    public static final String NODE_CONFIGURATION = "Requested node configuration is not available";
    public static final String NODE_COUNT = "Node count specification invalid";
    public static final String NODE_NAME = "Invalid node name specified";
    public static final String PARTITION = "Invalid partition name specified";
    public static final String RESERVATION = "Requested reservation is invalid";
    public static final String TIME_MIN = "Invalid time-min specification (exceeds job's time or other limits)";
    public static final String USER = "Invalid user id";

    private final String preamble;

    /** {@code reason} is Slurm's line, and {@code explanation} is berth's. */
    public Denial(String reason, String explanation) {
        this("", reason, explanation);
    }

    /** {@code preamble} is a line that Slurm prints first. */
    public Denial(String preamble, String reason, String explanation) {
        super(reason + "\n" + explanation);
        this.preamble = preamble;
    }

    public String preamble() {
        return preamble;
    }

    /** Slurm's line alone. */
    public String reason() {
        return getMessage().substring(0, getMessage().indexOf('\n'));
    }

    public String explanation() {
        return getMessage().substring(getMessage().indexOf('\n') + 1);
    }
}

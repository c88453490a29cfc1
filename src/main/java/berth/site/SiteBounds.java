package berth.site;

import java.util.regex.Pattern;

/** What a site file may hold. Whatever writes one keeps within these too, so that it can be read back. */
public final class SiteBounds {
    public static final int MOST_CPUS = 4096;
    public static final int MOST_GPUS = 64;
    public static final int MOST_SHARDS_PER_GPU = 1000;
    public static final int MOST_DOMAINS = 256;
    public static final int WIDEST_LINK = 100;

    /** Anything that --constraint would read as one name. */
    public static final Pattern FEATURE = Pattern.compile("[\\w.:=+@/-]{1,64}");

    public static final int MOST_PARTITIONS = 1000;

    /** Of a partition's tier and priority. */
    public static final int HIGHEST_RANK = 65_533;

    public static final int LONGEST_GRACE_SECONDS = 86_400;
    public static final int HIGHEST_FIRST_JOB_ID = 1_000_000_000;
    public static final int LARGEST_ARRAY_SIZE = 4_000_001;
    public static final int HIGHEST_WEIGHT = 1_000_000_000;
    public static final int LONGEST_KILL_WAIT_SECONDS = 3600;

    private SiteBounds() {}
}

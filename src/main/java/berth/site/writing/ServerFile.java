package berth.site.writing;

import berth.model.Node;
import berth.model.Text;

/** The first local.toml of a shared server. It states policy alone, so the hardware may change under it. */
public final class ServerFile {
    private static final String TEXT = """
            # Settings of the berth that all users of this machine share. `berth service install` wrote this file for
            # %s, and will leave it as you edit it.
            # `berth site show` checks an edit, and `sudo berth scontrol reconfigure` applies it.
            version = 1

            # Who besides root may drain devices, and change or cancel anyone's jobs. "@" marks a group.
            # administrators = ["@sudo"]

            # What one user's running jobs may hold together. It also takes jobs, cpus and memory.
            [each_user]
            %s

            # GPUs that stay open to logins, for editors and notebooks. Logins can then open no other, and jobs never get these.
            # [confinement]
            # outside_gpus = [0]

            # Times are as in --time, so "1-0" is a day.
            [[partitions]]
            name = "main"
            default_time = "1-0"
            # max_time = "7-0"

            # For work beyond a user's limit: `sbatch -p spare`. Such a job is warned and requeued when one in "main" needs its room.
            [[partitions]]
            name = "spare"
            default_time = "1-0"
            beyond_limits = true
            tier = 0
            preemption = "requeue"
            grace_seconds = 30
            """;

    private ServerFile() {}

    public static String of(Node machine) {
        String cap = "in_all = { gpus = " + gpusForEachUser(machine) + " }";
        return TEXT.formatted(
                Text.printable(machine.describe()), machine.devices().isEmpty() ? "# " + cap : cap);
    }

    /** What that file means for a user. */
    public static String summary(Node machine) {
        return "a job gets a day unless it gives --time; "
                + (machine.devices().isEmpty()
                        ? "no GPU was found, so set each user's limit in that file once there is one"
                        : "each user may hold " + Text.count(gpusForEachUser(machine), "GPU")
                                + ", and more with `-p spare`, where jobs can be preempted");
    }

    /** Half, rounded up. */
    private static int gpusForEachUser(Node machine) {
        return Math.max(1, Math.ceilDiv(machine.devices().size(), 2));
    }
}

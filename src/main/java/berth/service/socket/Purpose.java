package berth.service.socket;

import berth.service.calls.Calls;

/** What a connection is for, as far as its user's {@link UserQuota} is concerned. */
enum Purpose {
    /** It changes the queue. These have turns of their own, so that a user can always cancel their flood's cause. */
    ORDER(false, false),
    /** An order that then stays with its job. */
    LAUNCH(false, true),
    /** It may take much work, and is answered in one piece. */
    QUESTION(true, false),
    /** A question whose answer is printed as it is made. */
    LISTING(true, false),
    /** A question that is answered once there is news. */
    WATCH(true, true);

    final boolean isCostly;
    final boolean follows;

    Purpose(boolean isCostly, boolean follows) {
        this.isCostly = isCostly;
        this.follows = follows;
    }

    static Purpose of(String command) {
        return switch (command) {
            case "sbatch", "scancel" -> ORDER;
            case "srun", "salloc", "ssh" -> LAUNCH;
            default -> LISTING;
        };
    }

    static Purpose of(Calls.Method method) {
        return switch (method) {
            case SUBMIT, CANCEL, STOP -> ORDER;
            case WATCH -> WATCH;
            default -> QUESTION;
        };
    }
}

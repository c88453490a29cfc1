package berth.model;

/** Some limits that a job is under, and whose they are. {@code name} is the QOS's, the user's or the account's. */
public record Quota(Scope scope, String name, Limits limits) {
    /** Which jobs count together. */
    public enum Scope {
        JOB_IN_QOS,
        USER_IN_QOS,
        QOS,
        USER,
        ACCOUNT;

        /** Whether it is a user's or an account's, and not a QOS's. */
        public boolean isAssociation() {
            return this == USER || this == ACCOUNT;
        }

        public boolean isPerUser() {
            return this == USER_IN_QOS || this == USER;
        }

        /** "QOS short allows 4 GPUs", "user ann may have 4 GPUs". */
        public String allows(String name, String amount) {
            return switch (this) {
                case JOB_IN_QOS, QOS -> "QOS " + name + " allows " + amount;
                case USER_IN_QOS -> "QOS " + name + " allows each user " + amount;
                case USER -> "user " + Text.printable(name) + " may have " + amount;
                case ACCOUNT -> "account " + name + " allows " + amount;
            };
        }
    }

    public String allows(String amount) {
        return scope.allows(name, amount);
    }
}

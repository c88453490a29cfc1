package berth.confine;

/** How one of a job's bounds is kept, in words for {@code berth doctor}. */
public record Safeguard(String subject, Strength strength, String detail) {
    public enum Strength {
        ENFORCED,
        ON_TRUST,
        /** The settings ask for it, and it cannot be done. */
        BROKEN
    }
}

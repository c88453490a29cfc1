package berth.advice.check;

/** What a finding is about, or an edit changes. */
public sealed interface Place permits Span, Place.Outside, Place.Whole {
    Place WHOLE = new Whole();

    /**
     * An option that is not in the script's directives, so that a correction can be shown but not made.
     *
     * @param source "command line", or a variable such as "$SBATCH_ACCOUNT"
     * @param text the option, as one word
     */
    record Outside(String source, String text) implements Place {}

    /** The job, and no one part of it. */
    record Whole() implements Place {}
}

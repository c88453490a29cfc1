package berth.advice.shell;

/** What surrounds a command. */
public enum Context {
    /** It may not run: it is in a branch or a loop, or follows {@code &&} or {@code ||}. */
    CONDITIONAL,
    /** It may run many times. */
    LOOP,
    /** It runs whenever its function is called, if ever. */
    FUNCTION,
    /** The script expects that it may fail: it is a condition, or {@code ||} follows it. */
    TESTED,
    PIPELINE,
    BACKGROUND,
    /** What it sets is lost: it is in brackets, a substitution, a pipeline or the background. */
    SUBSHELL
}

package berth.modules;

import java.util.List;

/** What one {@code module} command would do. */
public sealed interface Attempt {
    /**
     * It works, and leaves this shell.
     *
     * @param runsMore whether a module file has commands of its own for the shell, which were not run
     */
    record Done(Shell shell, boolean runsMore) implements Attempt {}

    /** It fails. */
    sealed interface Failed extends Attempt {}

    /** The name may be one that a module file loads in its turn. */
    record NotFound(String name) implements Failed {}

    /** From each of the lists, one must be loaded first. */
    record Needs(List<List<String>> prerequisites) implements Failed {}

    record Conflict(List<String> loaded) implements Failed {}

    /** For a cause of the module file's own, which may not hold inside a job. */
    record Refused() implements Failed {}
}

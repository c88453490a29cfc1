package berth.engine;

import berth.model.Memory;
import org.jspecify.annotations.Nullable;

/**
 * What one {@code berth run} made a job from, beside its script and options.
 *
 * @param key shared by all the jobs of that run
 * @param jobs how many there are; more than one if a sweep was split
 * @param slice null unless its tasks are the commands of a list
 * @param tree null outside a git work tree
 * @param copy null unless it runs from a snapshot
 */
public record Lineage(
        String key,
        int jobs,
        @Nullable Slice slice,
        @Nullable Tree tree,
        @Nullable Copy copy) {
    /** Task 1 is the command after the {@code skipped} ones, of a list of {@code total}. */
    public record Slice(int skipped, int size, int total) {}

    /**
     * The work tree at submit.
     *
     * @param commit null before the first
     * @param edited whether the code, tracked or not, differed from it
     * @param record the folder on the target where the job notes what it finds at its start; null if it does not look
     */
    public record Tree(
            @Nullable String commit,
            boolean edited,
            @Nullable String record) {}

    /** {@code limit} is the size that it was allowed. */
    public record Copy(String folder, Memory limit) {}
}

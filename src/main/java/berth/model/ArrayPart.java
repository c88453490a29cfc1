package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;

/**
 * The tasks of an array that one job stands for. As in Slurm, one job holds all that wait. A task that starts, or is
 * treated apart from the rest, becomes a job with a new id, and the last to leave keeps the array's.
 *
 * @param single whether this is one task in its own right ("12_3"), and no longer a set of them ("12_[3]")
 * @param throttle how many of the array's tasks may run at once; zero for any number
 */
@RecordBuilder
public record ArrayPart(JobId id, Indices indices, boolean single, int throttle, Whole whole)
        implements ArrayPartBuilder.With {
    /** The array as it was submitted. */
    public record Whole(int count, int min, int max, int step) {}

    public static ArrayPart of(JobId id, Request.Array array) {
        Indices all = array.indices();
        int step = all.ranges().size() == 1 ? all.ranges().getFirst().step() : 1;
        return new ArrayPart(id, all, false, array.throttle(), new Whole(all.size(), all.first(), all.last(), step));
    }

    /** Some of its tasks, to be treated apart. */
    public ArrayPart only(Indices tasks) {
        return new ArrayPart(id, tasks, tasks.size() == 1, throttle, whole);
    }
}

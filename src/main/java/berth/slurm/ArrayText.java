package berth.slurm;

import static java.util.stream.Collectors.joining;

import berth.model.ArrayPart;
import berth.model.Caller;
import berth.model.Indices;
import berth.model.Job;
import java.util.List;

/** Writes the indices of an array's waiting tasks, cut to the length that {@code SLURM_BITSTR_LEN} allows. */
public record ArrayText(int longest) {
    private static final int DEFAULT_LENGTH = 64;
    private static final int LEAST_STEPPED_TASKS = 6;
    private static final int LEAST_STEPPED_SPAN = 11;
    private static final String MORE = "...";

    /** A length of zero means no limit. */
    public static ArrayText of(Caller caller) {
        int length = caller.variable("SLURM_BITSTR_LEN")
                .filter(text -> text.matches("\\d{1,9}"))
                .map(Integer::parseInt)
                .orElse(DEFAULT_LENGTH);
        return new ArrayText(length == 0 ? Integer.MAX_VALUE : Math.max(length, MORE.length() + 1) - 1);
    }

    /** "3", or "4-9%2". */
    public String tasks(ArrayPart array) {
        String indices = written(array.indices());
        if (array.single()) {
            return indices;
        }
        return (indices.length() > longest ? indices.substring(0, longest - MORE.length()) + MORE : indices)
                + (array.throttle() > 0 ? "%" + array.throttle() : "");
    }

    /** As {@link JobText#id}, within the limit. */
    public String id(Job job) {
        ArrayPart array = job.array();
        return array == null || array.single() ? JobText.id(job) : array.id() + "_[" + tasks(array) + "]";
    }

    /** Arrays stand where their own id does: the tasks by index, and then those that wait together. */
    public static List<Long> place(Job job) {
        ArrayPart array = job.array();
        return List.of(
                job.family().number(),
                array != null && array.single() ? array.indices().first() : Long.MAX_VALUE);
    }

    /** Slurm writes a step only in a range that is both long and wide. */
    private static String written(Indices indices) {
        boolean listed = indices.ranges().size() == 1
                && indices.ranges().getFirst().step() > 1
                && (indices.size() < LEAST_STEPPED_TASKS || indices.last() - indices.first() < LEAST_STEPPED_SPAN);
        return listed ? indices.stream().mapToObj(Integer::toString).collect(joining(",")) : indices.toString();
    }
}

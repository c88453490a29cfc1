package berth.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.engine.JobStatus;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Request;
import berth.model.TimeLimit;
import berth.slurm.IndexLists;
import berth.slurm.Tres;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that squeue and sacct have in common, in berth's terms. */
public final class Values {
    /** Slurm's number for "cannot open the job's files" is 4021, which reads as this signal. */
    private static final int FILES_FAILED = 53;

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)([KMGTP]?)");
    private static final Pattern EXIT = Pattern.compile("(\\d{1,5})(?::(\\d{1,3}))?");
    private static final Pattern TIME =
            Pattern.compile("(?:(\\d{1,9})-)?(?:(\\d{1,9}):)?(\\d{1,9}):(\\d\\d)(?:\\.(\\d{3}))?");

    private Values() {}

    /** A state that berth does not know, such as a later release's, is taken to be one that passes. */
    public static JobState state(String text) {
        return switch (text.startsWith("CANCELLED by") ? "CANCELLED" : text) {
            case "RUNNING", "RESIZING", "SIGNALING" -> JobState.RUNNING;
            case "COMPLETING", "STAGE_OUT" -> JobState.COMPLETING;
            case "COMPLETED" -> JobState.COMPLETED;
            case "FAILED" -> JobState.FAILED;
            case "CANCELLED", "REVOKED" -> JobState.CANCELLED;
            case "TIMEOUT" -> JobState.TIMEOUT;
            case "NODE_FAIL", "BOOT_FAIL" -> JobState.NODE_FAIL;
            case "PREEMPTED" -> JobState.PREEMPTED;
            case "DEADLINE" -> JobState.DEADLINE;
            case "OUT_OF_MEMORY" -> JobState.OUT_OF_MEMORY;
            default -> JobState.PENDING;
        };
    }

    /** From a list such as "cpu=2,mem=4G,gres/gpu=1". Null where no node was ever given. */
    public static JobStatus.@Nullable Grant grant(String nodes, String resources) {
        if (nodes.isEmpty() || nodes.equals("None assigned")) {
            return null;
        }
        Tres total = tres(resources);
        Memory memory = total.memory().equals(Memory.NONE) ? null : total.memory();
        return new JobStatus.Grant(
                nodes, false, total.cpus(), memory, total.gpus(), count(resources, "gres/shard"), List.of());
    }

    public static @Nullable String account(String text) {
        return text.isEmpty() || text.equals("(null)") ? null : text;
    }

    /** Zero for whatever the list leaves out. */
    public static Tres tres(String list) {
        return new Tres(
                count(list, "cpu"), Memory.ofBytes(count(list, "mem")), count(list, "node"), count(list, "gres/gpu"));
    }

    private static long count(String list, String name) {
        String items = "," + list + ",";
        int at = items.indexOf("," + name + "=");
        return at < 0
                ? 0
                : amount(items.substring(items.indexOf('=', at) + 1, items.indexOf(',', at + 1)))
                        .orElse(0L);
    }

    /** "3:0" is a code and a signal. Until 22.05, squeue gives a wait status in its place. */
    public static JobStatus.Exit exit(String text) {
        Matcher exit = EXIT.matcher(text);
        if (!exit.matches()) {
            return JobStatus.Exit.CLEAN;
        }
        int first = Integer.parseInt(exit.group(1));
        if (exit.group(2) != null) {
            return new JobStatus.Exit(first, Integer.parseInt(exit.group(2)));
        }
        int signal = first & 0x7f;
        return new JobStatus.Exit(signal == 0 ? (first >> 8) & 0xff : 0, signal);
    }

    /** "3", or "1-19:3%2" for those that wait together. Empty if Slurm has cut the list short. */
    public static Optional<Request.Array> tasks(String text) {
        try {
            return Optional.of(IndexLists.parseArray(text));
        } catch (Problem _) {
            return Optional.empty();
        }
    }

    /** Empty for "UNLIMITED", and for a limit that is left to the partition. */
    public static Optional<TimeLimit> limit(String text) {
        return duration(text).map(time -> new TimeLimit(time.toMinutes()));
    }

    /** The pattern for the output of a job that names no file. */
    public static String usualOutput(boolean ofArray) {
        return ofArray ? "slurm-%A_%a.out" : "slurm-%j.out";
    }

    /** "12", "1024K" or "1.50G", where each unit is 1024 of the one before. */
    public static Optional<Long> amount(String text) {
        Matcher amount = AMOUNT.matcher(text);
        if (!amount.matches()) {
            return Optional.empty();
        }
        int power = amount.group(2).isEmpty() ? 0 : 1 + "KMGTP".indexOf(amount.group(2));
        return Optional.of((long) Math.scalb(Double.parseDouble(amount.group(1)), 10 * power));
    }

    /** "5:00", "00:00.017" or "2-03:00:00". */
    public static Optional<Duration> duration(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            return Optional.empty();
        }
        ToLongFunction<Integer> part = group -> Long.parseLong(requireNonNullElse(time.group(group), "0"));
        return Optional.of(Duration.ofDays(part.applyAsLong(1))
                .plusHours(part.applyAsLong(2))
                .plusMinutes(part.applyAsLong(3))
                .plusSeconds(part.applyAsLong(4))
                .plusMillis(part.applyAsLong(5)));
    }

    public static JobStatus.End end(JobStatus.Exit exit, Duration elapsed, String timeLimit) {
        TimeLimit limit = limit(timeLimit).orElse(null);
        String failure = exit.signal() == FILES_FAILED
                ? "Slurm could not open the job's output, error or input file; its folder must exist before the job starts"
                : null;
        return new JobStatus.End(
                failure == null ? exit : JobStatus.Exit.CLEAN, elapsed, limit, null, failure, List.of());
    }
}

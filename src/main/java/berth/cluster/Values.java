package berth.cluster;

import static java.util.Objects.requireNonNullElse;

import berth.engine.JobStatus;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Text;
import berth.model.TimeLimit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that squeue and sacct have in common, in berth's terms. */
public final class Values {
    /** Slurm's number for "cannot open the job's files" is 4021, which reads as this signal. */
    private static final int FILES_FAILED = 53;

    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,15}(?:\\.\\d{1,9})?)([KMGTP]?)");
    private static final Pattern TIME =
            Pattern.compile("(?:(\\d{1,9})-)?(?:(\\d{1,9}):)?(\\d{1,9}):(\\d\\d)(?:\\.(\\d{3}))?");

    private Values() {}

    /** A state that berth does not know, such as a later release's, is taken to be one that passes. */
    public static JobState state(String text) {
        return switch (Text.split(text, ' ').getFirst()) {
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
        Function<String, Optional<String>> amount = name -> Text.words(resources, ',').stream()
                .filter(item -> item.startsWith(name + "="))
                .map(item -> item.substring(name.length() + 1))
                .findFirst();
        ToLongFunction<String> count =
                name -> amount.apply(name).flatMap(Values::amount).orElse(0L);
        Memory memory =
                amount.apply("mem").flatMap(Values::amount).map(Memory::ofBytes).orElse(null);
        return new JobStatus.Grant(
                nodes,
                false,
                count.applyAsLong("cpu"),
                memory,
                count.applyAsLong("gres/gpu"),
                count.applyAsLong("gres/shard"),
                List.of());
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
        TimeLimit limit =
                duration(timeLimit).map(time -> new TimeLimit(time.toMinutes())).orElse(null);
        String failure = exit.signal() == FILES_FAILED
                ? "Slurm could not open the job's output, error or input file; its folder must exist before the job starts"
                : null;
        return new JobStatus.End(
                failure == null ? exit : JobStatus.Exit.CLEAN, elapsed, limit, null, failure, List.of());
    }
}

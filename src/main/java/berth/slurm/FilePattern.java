package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.ArrayPart;
import berth.model.Job;
import berth.model.PathNames;
import berth.model.Request;
import berth.model.Step;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names of a job's files, such as "logs/%x-%j.out". */
public final class FilePattern {
    private static final Pattern FIELD = Pattern.compile("%(\\d{0,9})([%AabJjNnstux])");
    private static final int WIDEST = 10;
    private static final String NOT_AN_ARRAY = "4294967294";

    /** What a pattern can say about a job. {@code index} is null unless it is a task of an array. */
    public record Fields(
            String folder,
            String jobName,
            String user,
            String id,
            String arrayId,
            @Nullable Integer index,
            String node) {
        /** Until the job has a node, "%N" stays as it is. */
        public static Fields of(Job job) {
            ArrayPart array = job.array();
            return new Fields(
                    job.request().folder(),
                    job.request().name(),
                    job.origin().user().name(),
                    job.id().toString(),
                    job.family().toString(),
                    array != null && array.single() ? array.indices().first() : null,
                    job.allocation()
                            .map(allocation -> allocation.first().node())
                            .orElse("%N"));
        }
    }

    private record Writer(String step, String node, int nodeNumber, int task) {}

    private FilePattern() {}

    /** The absolute path of a batch script's file. */
    public static String expand(String pattern, Job job) {
        return expand(pattern, Fields.of(job));
    }

    public static String expand(String pattern, Fields job) {
        return PathNames.resolve(job.folder, name(pattern, job, new Writer("batch", job.node, 0, 0)));
    }

    /** For a job that is not queued yet, with stand-ins for its id and its node. */
    public static String expand(String pattern, Request request, String id, String user, String node) {
        Integer index =
                request.array() == null ? null : request.array().indices().first();
        return expand(pattern, new Fields(request.folder(), request.name(), user, id, id, index, node));
    }

    /** The name of one task's file, which may be relative. */
    public static String expand(String pattern, Job job, Step step, Step.Task task) {
        return name(
                pattern, Fields.of(job), new Writer(step.label(), task.share().node(), task.node(), task.number()));
    }

    /** Whether it gives each task or node a file of its own. */
    public static boolean tellsWritersApart(String pattern) {
        return !pattern.contains("\\")
                && FIELD.matcher(pattern).results().anyMatch(field -> "Nnt".contains(field.group(2)));
    }

    private static String name(String pattern, Fields job, Writer writer) {
        if (pattern.contains("\\")) {
            return pattern.replace("\\", "");
        }
        return FIELD.matcher(pattern)
                .replaceAll(field -> Matcher.quoteReplacement(value(field.group(2), field.group(1), job, writer)));
    }

    private static String value(String letter, String width, Fields job, Writer writer) {
        boolean isScript = writer.step.equals("batch");
        return switch (letter) {
            case "A" -> padded(job.arrayId, width);
            case "a" -> job.index == null ? NOT_AN_ARRAY : padded(job.index, width);
            case "b" -> padded(requireNonNullElse(job.index, 4) % 10, width);
            case "J" -> padded(job.id, width) + (isScript ? "" : "." + writer.step);
            case "j" -> padded(job.id, width);
            case "N" -> writer.node;
            case "n" -> padded(writer.nodeNumber, width);
            case "s" -> isScript ? writer.step : padded(writer.step, width);
            case "t" -> padded(writer.task, width);
            case "u" -> job.user;
            case "x" -> job.jobName;
            default -> "%";
        };
    }

    private static String padded(Object number, String width) {
        int wanted = width.isEmpty() ? 0 : Math.min(WIDEST, Integer.parseInt(width));
        return "0".repeat(Math.max(0, wanted - number.toString().length())) + number;
    }
}

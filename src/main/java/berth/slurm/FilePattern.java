package berth.slurm;

import berth.model.Job;
import berth.model.PathNames;
import berth.model.Request;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of a batch job's files, such as "logs/%x-%j.out". */
public final class FilePattern {
    private static final Pattern FIELD = Pattern.compile("%(\\d{0,9})([%AaJjNnstux])");
    private static final int WIDEST = 10;
    private static final String NOT_AN_ARRAY = "4294967294";

    private FilePattern() {}

    /** The absolute path. Until the job has a node, "%N" stays as it is. */
    public static String expand(String pattern, Job job) {
        String node =
                job.allocation().map(allocation -> allocation.first().node()).orElse("%N");
        return expand(
                pattern, job.request(), job.id().toString(), job.origin().user().name(), node);
    }

    /** For a job that is not queued yet, with stand-ins for its id and its node. */
    public static String expand(String pattern, Request request, String id, String user, String node) {
        String name = pattern.contains("\\")
                ? pattern.replace("\\", "")
                : FIELD.matcher(pattern)
                        .replaceAll(field -> Matcher.quoteReplacement(
                                switch (field.group(2)) {
                                    case "A", "J", "j" -> padded(id, field.group(1));
                                    case "a" -> NOT_AN_ARRAY;
                                    case "n", "t" -> padded("0", field.group(1));
                                    case "N" -> node;
                                    case "s" -> "batch";
                                    case "u" -> user;
                                    case "x" -> request.name();
                                    default -> "%";
                                }));
        return PathNames.resolve(request.folder(), name);
    }

    private static String padded(String number, String width) {
        int wanted = width.isEmpty() ? 0 : Math.min(WIDEST, Integer.parseInt(width));
        return "0".repeat(Math.max(0, wanted - number.length())) + number;
    }
}

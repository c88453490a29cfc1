package berth.slurm;

import berth.model.Dependencies;
import berth.model.Indices;
import berth.model.JobRef;
import berth.model.Text;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The value of {@code --dependency}, such as "afterok:12:13,singleton" or "after:12+5?afterany:13_2". */
public final class DependencyLists {
    public static final int MOST_CONDITIONS = 10_000;

    private static final Pattern DELAYED = Pattern.compile("(.*)\\+(\\d{1,7})");

    private DependencyLists() {}

    /** Nothing, or "0", means none. As in Slurm, one "?" makes every condition an alternative. */
    public static Optional<Dependencies> parse(String text) {
        if (text.isEmpty() || text.equals("0")) {
            return Optional.empty();
        }
        List<Dependencies.Condition> conditions = JobRefs.split(text.replace('?', ',')).stream()
                .flatMap(DependencyLists::conditions)
                .limit(MOST_CONDITIONS + 1L)
                .toList();
        if (conditions.size() > MOST_CONDITIONS) {
            throw new Denial(Denial.DEPENDENCY, "a job may depend on " + MOST_CONDITIONS + " others at most");
        }
        return Optional.of(new Dependencies(
                text.contains("?"), conditions.stream().distinct().toList()));
    }

    private static Stream<Dependencies.Condition> conditions(String item) {
        List<String> parts = Text.split(item, ':');
        if (item.equalsIgnoreCase("singleton")) {
            return Stream.of(Dependencies.Condition.of(Dependencies.Type.SINGLETON, null));
        }
        if (parts.size() == 1) {
            return on(Dependencies.Type.AFTERANY, item, item);
        }
        Dependencies.Type type = Stream.of(Dependencies.Type.values())
                .filter(each ->
                        each != Dependencies.Type.SINGLETON && each.name().equalsIgnoreCase(parts.getFirst()))
                .findFirst()
                .orElseThrow(() -> invalid(item));
        return parts.stream().skip(1).flatMap(job -> on(type, job, item));
    }

    /** One condition for each task that is named. */
    private static Stream<Dependencies.Condition> on(Dependencies.Type type, String text, String item) {
        Matcher delayed = DELAYED.matcher(text);
        boolean delays = delayed.matches();
        Duration delay = Duration.ofMinutes(delays ? Long.parseLong(delayed.group(2)) : 0);
        JobRef job = JobRefs.parse(delays ? delayed.group(1) : text)
                .filter(named -> named.id().number() > 0)
                .orElseThrow(() -> invalid(item));
        Stream<JobRef> jobs = job.tasks() == null
                ? Stream.of(job)
                : job.tasks().stream().mapToObj(task -> new JobRef(job.id(), Indices.of(task)));
        return jobs.map(each -> Dependencies.Condition.of(type, each).withDelay(delay));
    }

    private static Denial invalid(String item) {
        return new Denial(
                Denial.DEPENDENCY,
                "\"" + Text.printable(item) + "\" is not a dependency; give singleton, or after, afterany, afterok,"
                        + " afternotok or aftercorr with ids, as in afterok:12:13");
    }
}

package berth.embedded;

import berth.model.Control;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Cuts an order for very many jobs into one for each turn of the engine, so that others are served in between. */
public final class Slices {
    public static final int MOST_JOBS = 250;

    private Slices() {}

    public static <T> List<List<T>> of(List<T> jobs) {
        return jobs.size() <= MOST_JOBS
                ? List.of(jobs)
                : jobs.stream().gather(Gatherers.windowFixed(MOST_JOBS)).toList();
    }

    public static List<List<JobRef>> of(List<JobRef> jobs, Control control, EmbeddedEngine engine) {
        return control instanceof Control.Cancel && jobs.size() > MOST_JOBS
                ? toCancel(jobs, engine.holding().jobs())
                : of(jobs);
    }

    /**
     * No slice lets a job of a later one start. Those that wait go first, the latest first, since jobs depend on
     * earlier ones. Those that would free resources go last, together.
     */
    private static List<List<JobRef>> toCancel(List<JobRef> jobs, List<Job> holding) {
        Set<JobId> running = holding.stream()
                .flatMap(job -> Stream.of(job.id(), job.family()))
                .collect(Collectors.toSet());
        Map<Boolean, List<JobRef>> byRunning = jobs.stream()
                .sorted(Comparator.comparing(JobRef::id).reversed())
                .collect(Collectors.partitioningBy(ref -> running.contains(ref.id())));
        var slices = new ArrayList<>(of(byRunning.getOrDefault(false, List.of())));
        slices.add(byRunning.getOrDefault(true, List.of()));
        return slices;
    }
}

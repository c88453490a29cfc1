package berth.usage;

import berth.device.Card;
import berth.device.Computing;
import berth.device.Health;
import berth.device.Reading;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns one run's samples into its {@link Recording}. It has no clock, thread or file: each sample comes with its time,
 * counted from the run's start, and stands for the time since the one before. Its size is bounded however long the run.
 */
public final class Recorder {
    /** Until then a GPU's readings may still be of the job before, and a rate of CPU use would be mostly rounding. */
    public static final Duration SETTLING = Duration.ofMillis(500);

    /**
     * The last sample of its processes.
     *
     * @param cores how many CPUs' worth the run kept busy; null if that is not known yet
     */
    public record Latest(@Nullable Double cores, long residentBytes) {}

    private final HostRecorder host;
    private final Map<String, GpuRecorder> gpus = new LinkedHashMap<>();
    private final Map<Integer, StepTotals> steps;
    private final SortedSet<Integer> gpusNotGiven;
    private @Nullable Duration cancelledAfterIdle;

    /** Goes on from an earlier recording, or from a {@linkplain Recording#blank blank} one. */
    public Recorder(Recording earlier) {
        long reached = earlier.reached().toMillis();
        host = new HostRecorder(earlier.host(), reached);
        for (GpuUse gpu : earlier.gpus()) {
            String id = gpu.device().id();
            gpus.put(id, new GpuRecorder(gpu, earlier.meters().getOrDefault(id, Meter.ZERO), reached));
        }
        steps = new HashMap<>(earlier.steps());
        gpusNotGiven = new TreeSet<>(earlier.gpusNotGiven());
        cancelledAfterIdle = earlier.cancelledAfterIdle();
    }

    /** {@code holders} are the numbers of the steps that have the GPU, other than the main one. */
    public void addGpu(Duration at, Observation seen, List<Integer> holders) {
        GpuRecorder gpu = gpus.get(seen.card().id());
        if (gpu != null && at.compareTo(SETTLING) >= 0) {
            gpu.add(at.toMillis(), seen)
                    .ifPresent(span -> holders.forEach(step -> addToStep(step, it -> it.plus(span, seen.reading()))));
        }
    }

    /**
     * Takes a sample of its processes.
     *
     * @param cpu all that the run has used so far
     * @param residentBytes of each step that runs, by its number
     */
    public void addHost(Duration at, Duration cpu, Map<Integer, Long> residentBytes) {
        if (at.compareTo(SETTLING) >= 0) {
            long inAll =
                    residentBytes.values().stream().mapToLong(Long::longValue).sum();
            host.add(at.toMillis(), cpu, inAll, idleFor(at).isPositive());
            residentBytes.forEach((step, bytes) -> addToStep(step, it -> it.plus(bytes)));
        }
    }

    /** For how long all its GPUs have been seen idle, with no break and no unknown reading. Zero if it has none. */
    public Duration idleFor(Duration now) {
        return Duration.ofMillis(gpus.values().stream()
                .mapToLong(gpu -> gpu.idleMillis(now.toMillis()))
                .min()
                .orElse(0));
    }

    /** Adds a GPU that was not known when the recording began. */
    public void hold(GpuUse gpu) {
        gpus.put(gpu.device().id(), new GpuRecorder(gpu, Meter.ZERO, 0));
    }

    /** Takes a reading of any card, for a failure of the run's own or for work by its {@code pids} on another. */
    public void watch(Duration at, Card card, Reading reading, Set<Long> pids) {
        if (gpus.containsKey(card.id())) {
            Health.failure(card, reading).ifPresent(why -> noteFailure(card.id(), new GpuUse.Failure(at, why)));
        } else if (reading.clients().stream()
                .anyMatch(client -> pids.contains(client.pid()) && Computing.is(client, null))) {
            noteGpuNotGiven(card.device().index());
        }
    }

    void noteGpuNotGiven(int index) {
        gpusNotGiven.add(index);
    }

    /** Only the first failure of each GPU is kept. */
    void noteFailure(String device, GpuUse.Failure failure) {
        Optional.ofNullable(gpus.get(device)).ifPresent(gpu -> gpu.noteFailure(failure));
    }

    public void noteCancelledAfterIdle(Duration idle) {
        cancelledAfterIdle = idle;
    }

    public Optional<Latest> latest() {
        return host.latest();
    }

    /** How far into the run its samples go; zero if it has none. */
    public Duration reached() {
        return Duration.ofMillis(
                gpus.values().stream().mapToLong(GpuRecorder::recorded).reduce(host.recorded(), Math::max));
    }

    /** {@code elapsed} is how long the run has lasted. */
    public Recording recording(Duration elapsed, boolean withSeries) {
        return new Recording(
                reached(),
                host.use(withSeries),
                gpus.values().stream()
                        .map(gpu -> gpu.use(elapsed.toMillis(), withSeries))
                        .toList(),
                gpus.values().stream().collect(Collectors.toMap(GpuRecorder::deviceId, GpuRecorder::meter)),
                steps,
                List.copyOf(gpusNotGiven),
                cancelledAfterIdle);
    }

    private void addToStep(int number, UnaryOperator<StepTotals> addition) {
        if (steps.containsKey(number) || steps.size() < Recording.MOST_STEPS) {
            steps.put(number, addition.apply(steps.getOrDefault(number, StepTotals.NONE)));
        }
    }
}

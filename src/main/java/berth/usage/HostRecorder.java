package berth.usage;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers one run's use of CPUs and memory. */
final class HostRecorder {
    /** Samples further apart than this have a gap between them. */
    private static final long LONGEST_SPAN_MILLIS = 10_000;

    private final Track cores;
    private final Track memory;
    private final Tally coresWhileGpusIdle;
    private @Nullable Duration cpuTime;

    private long recorded;

    /** The CPU time at the last sample; null if another recorder took that. */
    private @Nullable Duration lastCpu;

    private Recorder.@Nullable Latest latest;

    HostRecorder(HostUse earlier, long recorded) {
        this.cores = new Track(earlier.cores());
        this.memory = new Track(earlier.memory());
        this.coresWhileGpusIdle = new Tally(earlier.coresWhileGpusIdle());
        this.cpuTime = earlier.cpuTime();
        this.recorded = recorded;
        this.lastCpu = recorded == 0 ? Duration.ZERO : null;
    }

    void add(long at, Duration cpu, long residentBytes, boolean gpusAreIdle) {
        if (at <= recorded) {
            return;
        }
        Duration gained = lastCpu == null || at - recorded > LONGEST_SPAN_MILLIS ? null : cpu.minus(lastCpu);
        Span span = gained == null ? Span.afterGap(recorded, at) : new Span(recorded, at);
        // The sum falls when a process goes whose parent does not wait for it, and takes its time along.
        Double busy = gained == null || gained.isNegative() ? null : (double) gained.toMillis() / span.millis();
        cores.add(span, busy);
        memory.add(span, (double) residentBytes);
        if (busy != null && gpusAreIdle) {
            coresWhileGpusIdle.add(span, busy);
        }
        cpuTime = cpuTime == null || cpu.compareTo(cpuTime) > 0 ? cpu : cpuTime;
        lastCpu = cpu;
        recorded = at;
        latest = new Recorder.Latest(busy, residentBytes);
    }

    long recorded() {
        return recorded;
    }

    Optional<Recorder.Latest> latest() {
        return Optional.ofNullable(latest);
    }

    HostUse use(boolean withSeries) {
        Measure resident = memory.measure(withSeries);
        return new HostUse(
                cpuTime,
                resident == null ? null : (long) resident.peak(),
                cores.measure(withSeries),
                resident,
                coresWhileGpusIdle.measure());
    }
}

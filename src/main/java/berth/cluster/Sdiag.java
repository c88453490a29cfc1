package berth.cluster;

import berth.engine.SchedulerStats;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads the statistics of Slurm's main scheduler. Those of backfilling follow them, under the same words. */
final class Sdiag {
    private static final Pattern FIGURES = Pattern.compile("(?s)Jobs started: *(?<started>\\d{1,18})"
            + ".*?Main schedule statistics \\(microseconds\\):\\s*Last cycle: *(?<last>\\d{1,12})"
            + ".*?Total cycles: *(?<passes>\\d{1,18})");

    private Sdiag() {}

    /** Empty at a site that keeps sdiag from its users. */
    static Optional<SchedulerStats> ask(Slurm slurm) {
        return slurm.look(Question.aboutSettings(List.of("sdiag")))
                .ifGiven()
                .flatMap(text -> FIGURES.matcher(text).results().findFirst())
                .map(figures -> {
                    long passes = Long.parseLong(figures.group("passes"));
                    Duration last = Duration.of(Long.parseLong(figures.group("last")), ChronoUnit.MICROS);
                    return new SchedulerStats(
                            passes, null, passes == 0 ? null : last, Long.parseLong(figures.group("started")));
                });
    }
}

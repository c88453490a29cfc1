package berth.site;

import berth.model.Retention;
import berth.model.ServiceLimits;
import berth.site.toml.Section;
import java.time.Duration;
import java.util.Optional;

/** Reads the tables that bound the service itself. docs/reference/site-file.md describes them. */
final class ServiceTables {
    static final String HISTORY = "history";
    static final String LIMITS = "service_limits";

    private static final int MOST_DAYS = 36_500;
    private static final int MOST_JOBS = 1_000_000_000;
    private static final int MOST_CONNECTIONS = 100_000;

    private ServiceTables() {}

    static Retention retention(Section top) {
        Retention usual = Retention.DEFAULT;
        return top.section(HISTORY, "[history]")
                .map(table -> table.allowing("job_days", "most_jobs", "series_days", "series_size"))
                .map(table -> new Retention(
                        days(table, "job_days").orElse(usual.jobs()),
                        table.number("most_jobs", 1, MOST_JOBS).orElse(usual.mostJobs()),
                        days(table, "series_days").orElse(usual.series()),
                        table.memory("series_size").orElse(usual.mostSeries())))
                .orElse(usual);
    }

    static ServiceLimits limits(Section top) {
        ServiceLimits usual = ServiceLimits.DEFAULT;
        return top.section(LIMITS, "[service_limits]")
                .map(table -> table.allowing("commands", "followers", "transit_size", "queued_jobs", "stored_size"))
                .map(table -> new ServiceLimits(
                        table.number("commands", 1, MOST_CONNECTIONS).orElse(usual.commands()),
                        table.number("followers", 1, MOST_CONNECTIONS).orElse(usual.followers()),
                        table.memory("transit_size").orElse(usual.transit()),
                        table.number("queued_jobs", 1, MOST_JOBS).orElse(usual.queuedJobs()),
                        table.memory("stored_size").orElse(usual.stored())))
                .orElse(usual);
    }

    private static Optional<Duration> days(Section table, String key) {
        return table.number(key, 1, MOST_DAYS).map(Duration::ofDays);
    }
}

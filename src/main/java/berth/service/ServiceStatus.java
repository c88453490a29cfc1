package berth.service;

import java.time.Instant;
import java.util.List;

/** A running service's account of itself. */
public record ServiceStatus(
        long pid, String berthVersion, Instant started, long running, long pending, List<String> warnings) {
    public ServiceStatus {
        warnings = List.copyOf(warnings);
    }
}

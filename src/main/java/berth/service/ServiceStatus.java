package berth.service;

import berth.embedded.launch.ForgottenJob;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running service's account of itself.
 *
 * @param release the folder that it was started from; null from a service that does not say
 */
public record ServiceStatus(
        long pid,
        String berthVersion,
        Instant started,
        long running,
        long pending,
        List<String> warnings,
        @Nullable String release,
        List<ForgottenJob> forgotten) {
    public ServiceStatus {
        warnings = List.copyOf(warnings);
        forgotten = List.copyOf(forgotten);
    }
}

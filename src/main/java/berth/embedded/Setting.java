package berth.embedded;

import berth.device.Monitor;
import berth.model.Site;
import berth.model.User;
import berth.os.Machine;
import berth.os.Release;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;

/**
 * Where an engine runs.
 *
 * @param monitor of this machine's devices; on a simulated site it has none
 * @param target what jobs get as BERTH_ON
 * @param folder holds the database, the spool and the service's socket
 * @param warnings what each submitter should be told about the service itself
 */
public record Setting(
        SiteSource sites,
        Monitor monitor,
        String target,
        Path folder,
        String socket,
        Release release,
        Machine machine,
        User user,
        InstantSource clock,
        Supplier<List<String>> warnings) {
    public Site site() {
        return sites.current();
    }

    /** To the millisecond, as the store keeps it. */
    Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }
}

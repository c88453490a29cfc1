package berth.embedded;

import berth.device.Monitor;
import berth.model.Site;
import berth.model.User;
import berth.os.Machine;
import berth.os.Release;
import berth.os.SharedFolders;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where an engine runs.
 *
 * @param monitor of this machine's devices; on a simulated site it has none
 * @param target what jobs get as BERTH_ON
 * @param folder holds the databases, and a personal service's spool and socket
 * @param shared null for a personal service
 * @param release by the name that outlasts an upgrade
 * @param user whom the service runs as. A job's owner is in its {@code Origin}.
 * @param warnings what each submitter should be told about the service itself
 */
public record Setting(
        SiteSource sites,
        Monitor monitor,
        String target,
        Path folder,
        String socket,
        @Nullable SharedFolders shared,
        Release release,
        Machine machine,
        User user,
        InstantSource clock,
        Supplier<List<String>> warnings) {
    /** Whether it runs as root, for all the machine's users. */
    public boolean isShared() {
        return shared != null;
    }

    /** Where faults are told, in words for a message. A shared service's output may go to a journal. */
    public String log() {
        return shared == null ? folder + "/service.log" : "the shared service's log";
    }

    public Path spool() {
        return shared == null ? folder.resolve("spool") : shared.spool();
    }

    public Site site() {
        return sites.current();
    }

    /** To the millisecond, as the store keeps it. */
    public Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }
}

package berth.service;

import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Logout;
import berth.os.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What a submitter should know about the service itself. */
final class ServiceWarnings implements Supplier<List<String>> {
    private final Path settingsFile;
    private final Optional<FileTime> settingsRead;
    private final Logout logout;
    private final boolean endsAtLogout;
    private final boolean hidesRealGpus;

    /** Make it before the settings are read, so that no edit is missed. */
    ServiceWarnings(Target target, User user) {
        settingsFile = target.settingsFile();
        settingsRead = modified();
        logout = new Logout(Machine.THIS, user);
        endsAtLogout = logout.warning().isPresent();
        hidesRealGpus = !target.isLocal() && Machine.THIS.hasNvidiaDriver();
    }

    @Override
    public List<String> get() {
        var warnings = new ArrayList<String>();
        if (endsAtLogout) {
            logout.warning().ifPresent(warnings::add);
        }
        if (!modified().equals(settingsRead)) {
            warnings.add(
                    Text.printable(Disk.name(settingsFile)) + " has changed since the service read it; to apply it, run"
                            + " `berth service stop` for this target, which harms no job");
        }
        if (hidesRealGpus) {
            warnings.add(
                    "a rehearsal keeps off the real GPUs, so CUDA_VISIBLE_DEVICES is empty; SLURM_JOB_GPUS has the simulated ones");
        }
        return warnings;
    }

    private Optional<FileTime> modified() {
        try {
            return Files.exists(settingsFile) ? Optional.of(Files.getLastModifiedTime(settingsFile)) : Optional.empty();
        } catch (IOException removed) {
            return Optional.empty();
        }
    }
}

package berth.service;

import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Logout;
import berth.os.Machine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What a submitter should know about the service itself. */
final class ServiceWarnings implements Supplier<List<String>> {
    private final Path settingsFile;
    private final LoadedSite loaded;
    private final Logout logout;
    private final boolean endsAtLogout;
    private final boolean hidesRealGpus;

    ServiceWarnings(Target target, User user, LoadedSite loaded) {
        this.settingsFile = target.settingsFile();
        this.loaded = loaded;
        this.logout = new Logout(Machine.THIS, user);
        this.endsAtLogout = logout.warning().isPresent();
        this.hidesRealGpus = !target.isLocal() && Machine.THIS.hasNvidiaDriver();
    }

    @Override
    public List<String> get() {
        var warnings = new ArrayList<String>();
        if (endsAtLogout) {
            logout.warning().ifPresent(warnings::add);
        }
        if (!LoadedSite.modified(settingsFile).equals(loaded.modified())) {
            warnings.add(
                    Text.printable(Disk.name(settingsFile)) + " has changed since the service read it; to apply it, run"
                            + " `berth service stop` for this target, which harms no job");
        } else if (loaded.fault() != null) {
            warnings.add("the last good settings stand in while there are jobs, because of "
                    + loaded.fault().getMessage());
        }
        if (hidesRealGpus) {
            warnings.add(
                    "a rehearsal keeps off the real GPUs, so CUDA_VISIBLE_DEVICES is empty; SLURM_JOB_GPUS has the simulated ones");
        }
        return warnings;
    }
}

package berth.service;

import berth.device.Backend;
import berth.model.Text;
import berth.model.User;
import berth.os.Disk;
import berth.os.Logout;
import berth.os.Machine;
import berth.os.Release;
import berth.service.settings.LoadedSite;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What a submitter should know about the service itself. */
final class ServiceWarnings implements Supplier<List<String>> {
    private final Path settingsFile;
    private final LoadedSite loaded;
    private final Path jar;
    private final Optional<FileTime> jarLoaded;
    private final Logout logout;
    private final boolean endsAtLogout;
    private final boolean hidesRealGpus;

    ServiceWarnings(Target target, Release release, User user, LoadedSite loaded) {
        this.jar = release.jar();
        this.jarLoaded = Disk.modified(jar);
        this.settingsFile = target.settingsFile();
        this.loaded = loaded;
        this.logout = new Logout(Machine.THIS, user);
        this.endsAtLogout = !target.isShared() && logout.warning().isPresent();
        this.hidesRealGpus =
                !target.isLocal() && !Backend.installed(Machine.THIS.root()).isEmpty();
    }

    @Override
    public List<String> get() {
        var warnings = new ArrayList<>(loaded.warnings());
        if (endsAtLogout) {
            logout.warning().ifPresent(warnings::add);
        }
        LoadedSite.Reading reading = loaded.reading();
        if (!Disk.modified(settingsFile).equals(reading.modified())) {
            warnings.add(Text.printable(Disk.name(settingsFile))
                    + " has changed since the service read it; to apply it, run `scontrol reconfigure`");
        } else if (reading.fault() != null) {
            warnings.add("the last good settings stand in while there are jobs, because of "
                    + reading.fault().getMessage());
        }
        if (!Disk.modified(jar).equals(jarLoaded)) {
            warnings.add(
                    "berth has been replaced since the service started; to use the new one, run `berth service stop`"
                            + " for this target, which harms no job");
        }
        if (hidesRealGpus) {
            warnings.add(
                    "a rehearsal keeps off the real GPUs, so CUDA_VISIBLE_DEVICES is empty; SLURM_JOB_GPUS has the simulated ones");
        }
        return warnings;
    }
}

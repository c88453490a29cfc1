package berth.confine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.model.Confinement;
import berth.model.Device;
import berth.model.Job;
import berth.model.Share;
import berth.model.Step;
import berth.model.Text;
import berth.os.Release;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Gives each job its cgroups. Its methods wait on the kernel, so any thread but the engine's may call them.
 */
public final class Confiner {
    static final int PROCESSES_PER_CPU = 4096;

    /** A quarter of what the machine has, so that one job that forks without end leaves room to cancel it. */
    static final int MOST_PROCESSES = Math.min(kernelsLimit("pid_max"), kernelsLimit("threads-max")) / 4;

    private static final int USUAL_PID_MAX = 1 << 15;
    private static final int LOCKS = 64;

    private final Supplier<Confinement> settings;
    private final Supplier<List<Card>> cards;
    private final UndoLog undoLog;
    private final CgroupParents cgroupParents;
    private final FenceKeeper fence;
    private final List<Object> locks = Stream.generate(Object::new).limit(LOCKS).toList();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("confiner").daemon().factory());
    private volatile List<Card> reviewed = List.of();

    /** {@code inherited} are the jobs that an earlier service started. */
    public Confiner(
            Path stateFolder,
            Release release,
            Collection<Job> inherited,
            Supplier<Confinement> settings,
            Supplier<List<Card>> cards) {
        this.settings = settings;
        this.cards = cards;
        this.undoLog = new UndoLog(stateFolder);
        this.cgroupParents = new CgroupParents(
                undoLog, release, inherited.stream().map(this::nameOf).toList());
        this.fence = new FenceKeeper(undoLog);
    }

    /** Makes what a step needs before it is launched. Where that fails, the step must not run. */
    public Enclosure open(Job job, Step step) throws IOException {
        Confinement wanted = settings.get();
        UsableCgroups usable = cgroupParents.usable(wanted.cgroups());
        if (usable.parents().isEmpty()) {
            return Enclosure.NONE;
        }
        Share share = job.allocation().orElseThrow().first();
        var files = new DeviceFiles(wanted.deviceRoot(), cards.get());
        List<String> ids = share.devices().stream().map(Device::id).toList();
        List<Card> own =
                files.cards().stream().filter(card -> ids.contains(card.id())).toList();
        // Without knowing its own files, denying all the others' would deny those too.
        boolean guards = usable.parentWith(CgroupController.DEVICES).isPresent()
                && own.stream().allMatch(files::canGuard);
        var limits = new CgroupLimits(
                share.cpus(),
                wanted.memoryLimit(job),
                requireNonNullElse(
                        wanted.maxProcesses(),
                        Math.min(
                                MOST_PROCESSES, PROCESSES_PER_CPU * share.cpus().size())),
                guards ? files.allBut(own) : Set.of());
        List<Cgroup> entered = cgroupsOf(job).open(nameOf(step), usable, limits);
        return new Enclosure(
                entered, guards && entered.stream().anyMatch(group -> group.has(CgroupController.DEVICES)));
    }

    /** Kills what is left of a step, and removes its cgroups, and its job's after the last step. Safe to repeat. */
    public void close(Job job, Step step) {
        cgroupsOf(job).close(nameOf(step));
    }

    /** The bytes that count against the job's limit. Empty if the step is in no memory cgroup. */
    public Optional<Long> memoryOf(Job job, Step step) {
        return cgroupsOf(job).memoryOf(nameOf(step));
    }

    /** Has {@link #review} run now, and again every minute, on a thread of its own. */
    public void start() {
        var _ = thread.scheduleWithFixedDelay(this::reviewQuietly, 0, 1, TimeUnit.MINUTES);
    }

    /** Returns at once, and costs nothing while they stay the same. */
    public void noteDevices(List<Card> found) {
        if (!found.equals(reviewed)) {
            thread.execute(this::reviewQuietly);
        }
    }

    /** Brings the fence into line with the settings and the devices, and removes what forgotten jobs have left. */
    public synchronized Safeguards review() {
        Confinement wanted = settings.get();
        List<Card> found = cards.get();
        UsableCgroups usable = cgroupParents.usable(wanted.cgroups());
        cgroupParents.removeStrays();
        reviewed = found;
        return new Safeguards(
                new SafeguardReport(wanted, usable, found, fence.reconcile(wanted, found, usable.parents()))
                        .safeguards());
    }

    private void reviewQuietly() {
        try {
            review();
        } catch (RuntimeException bug) {
            System.getLogger("berth").log(System.Logger.Level.ERROR, "a review of the cgroups failed", bug);
        }
    }

    private JobCgroups cgroupsOf(Job job) {
        String name = nameOf(job);
        return new JobCgroups(
                cgroupParents.parents(settings.get().cgroups()),
                name,
                locks.get(Math.floorMod(name.hashCode(), LOCKS)));
    }

    /** The start tells a run from one that had its id in a queue that has since been removed. */
    private String nameOf(Job job) {
        return undoLog.nameFor(
                "job-" + job.id() + "-" + requireNonNull(job.run()).started().toEpochMilli());
    }

    /** In one read, since the kernel gives nothing of such a number to a second. */
    private static int kernelsLimit(String name) {
        try (InputStream number = Files.newInputStream(Path.of("/proc/sys/kernel", name))) {
            return Integer.parseInt(Text.decode(number.readNBytes(32)).strip());
        } catch (IOException hidden) {
            return USUAL_PID_MAX;
        }
    }

    private static String nameOf(Step step) {
        return "step-" + step.label();
    }
}

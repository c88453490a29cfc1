package berth.cluster.sampling;

import static java.util.stream.Collectors.joining;

import berth.device.Inventory;
import berth.device.Monitor;
import berth.device.Setup;
import berth.model.Memory;
import berth.model.Problem;
import berth.os.Disk;
import berth.os.Release;
import berth.os.proc.Crew;
import berth.os.proc.Families;
import berth.os.proc.ProcessInfo;
import berth.os.proc.Processes;
import berth.site.LocalSettings;
import berth.usage.Cadence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Samples one job on one node of a real Slurm, from inside the job. Nobody reads its output or its exit code, and Slurm
 * may kill it at any moment, so whatever it has to say goes into its file.
 */
public final class SamplerMain {
    /** It stops once the job has less than this left, which is more than it and its probes take. */
    private static final Memory ROOM = new Memory(256);

    private static final Duration BETWEEN_LOOKS_AT_THE_SCRIPT = Duration.ofMillis(500);

    /** The node is not free for the next job until the sampler has gone, even if its folder hangs. */
    private static final Duration TIME_FOR_LAST_SAVE = Duration.ofSeconds(2);

    private final Assignment assignment;
    private final Post post;
    private final NodeRecorder recorder;
    private final SampleWriter writer;
    private final Release release;
    private final Monitor monitor;
    private volatile @Nullable String stopped;

    private SamplerMain(Assignment assignment, Release release) {
        this.release = release;
        this.monitor = new Monitor(release, Inventory.EMPTY);
        this.assignment = assignment;
        this.post = assignment.post();
        this.recorder = new NodeRecorder(post, assignment.gpus());
        this.writer = new SampleWriter(assignment.folder(), SampleName.of(post));
    }

    public static void main(String[] arguments) throws IOException {
        long self = ProcessHandle.current().pid();
        var assignment = new Assignment(name -> ProcessInfo.variable(self, name));
        assignment.script().ifPresent(script -> inBackground(() -> endWith(script)));
        Files.createDirectories(
                assignment.folder(),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (Files.isWritable(assignment.folder())) {
            new SamplerMain(assignment, Release.current()).run();
        }
    }

    /** Loads what a sampler uses, for the start-up cache. */
    public static void rehearse(Path emptyFolder) {
        var variables = new HashMap<>(Assignment.variables(Disk.name(emptyFolder), "/", false, Asked.UNKNOWN));
        variables.putAll(Map.of("SLURM_JOB_ID", "1", Assignment.SCRIPT, "1"));
        var sampler =
                new SamplerMain(new Assignment(name -> Optional.ofNullable(variables.get(name))), Release.current());
        sampler.recorder.addProcesses(Instant.now(), new Crew(sampler.assignment::covers).read());
        sampler.writer.save(sampler.samples());
    }

    private void run() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::saveAtLast));
        if (post.gpus() > 0) {
            inBackground(this::watchGpus);
        }
        if (post.title() != null) {
            if (assignment.spreads()) {
                inBackground(() -> new OtherNodes(post, release).start());
            }
            inBackground(this::prune);
        }
        sampleProcesses();
    }

    private void sampleProcesses() {
        var crew = new Crew(assignment::covers);
        for (Instant began = Instant.now(); ; ) {
            Families.Use use = crew.read();
            Instant now = Instant.now();
            recorder.addProcesses(now, use);
            if (isNearItsLimit(use.residentBytes()) && isNearItsLimit(Crew.heldBytes(use))) {
                stopped = "sampling stopped to leave the job the last " + ROOM + " of its memory";
                return;
            }
            writer.offer(recorder.moment(now), recorder.reached(), this::samples);
            LockSupport.parkNanos(
                    Cadence.betweenSamples(Duration.between(began, now)).toNanos());
        }
    }

    private boolean isNearItsLimit(long bytes) {
        return !post.memory().equals(Memory.NONE)
                && Memory.ofBytes(bytes).plus(ROOM).exceeds(post.memory());
    }

    /** The monitor's threads and probes end with this process. */
    private void watchGpus() {
        try {
            LocalSettings settings = LocalSettings.read(assignment.settings());
            monitor.setUp(new Setup(settings.deviceRoot(), settings.libraries()), Duration.ZERO);
        } catch (Problem unreadable) {
            stopped = unreadable.getMessage();
            return;
        }
        monitor.listen(sweep -> recorder.addSweep(sweep, monitor::trust));
        monitor.setBusy(true);
        monitor.quicken();
    }

    private SampleFile samples() {
        Instant now = Instant.now();
        return new SampleFile(recorder.moment(now), post, recorder.recording(now), trouble());
    }

    private @Nullable String trouble() {
        if (stopped != null || recorder.hasFoundItsGpus()) {
            return stopped;
        }
        return Stream.concat(Stream.of("the job's GPUs were not found"), monitor.inventory().notes().stream())
                .collect(joining("; "));
    }

    private void saveAtLast() {
        try {
            var _ = inBackground(() -> writer.save(samples())).join(TIME_FOR_LAST_SAVE);
        } catch (InterruptedException ending) {
            Thread.currentThread().interrupt();
        }
    }

    private void prune() {
        try {
            Retention.USUAL.pruneIfDue(assignment.folder(), Instant.now());
        } catch (IOException fullOrGone) {
            // A later job's sampler tries again.
        }
    }

    /** Some of Slurm's ways of tracking processes lose sight of an orphan, and would never end it. */
    private static void endWith(long script) {
        for (Optional<ProcessHandle> process = ProcessHandle.of(script);
                process.filter(Processes::isRunning).isPresent(); ) {
            LockSupport.parkNanos(BETWEEN_LOOKS_AT_THE_SCRIPT.toNanos());
        }
        System.exit(0);
    }

    private static Thread inBackground(Runnable work) {
        return Thread.ofPlatform().daemon().start(work);
    }
}

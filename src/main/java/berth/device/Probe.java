package berth.device;

import static java.util.Objects.requireNonNull;

import berth.json.Json;
import berth.os.Frame;
import berth.os.Release;
import berth.os.proc.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One probe process. Whatever happens to it becomes a {@link Failure}, after which it must be killed. */
final class Probe {
    static final class Failure extends Exception {
        /** Of the device that it was asking about; null if it was not asking about any one. */
        final @Nullable String key;

        Failure(String message) {
            this(message, null);
        }

        Failure(String message, @Nullable String key) {
            super(message, null, false, false);
            this.key = key;
        }

        @Override
        public String getMessage() {
            return requireNonNull(super.getMessage());
        }
    }

    /** Any other variable could be a job's mask, which would hide or renumber devices. */
    private static final Set<String> INHERITED = Set.of("HOME", "BERTH_HOME", "LD_LIBRARY_PATH");

    private static final Duration TIME_FOR_ONE_DEVICE = Duration.ofSeconds(10);
    private static final Duration TIME_TO_DIE = Duration.ofSeconds(2);
    private static final String GARBLED =
            "the probe's answer makes no sense; if berth has been replaced, run `berth service stop`";
    private static final Frame ENDED = Frame.of("ended");

    private final String subject;
    private final Process process;
    private final BlockingQueue<Frame> answers = new LinkedBlockingQueue<>();
    private volatile List<ProcessHandle> commands = List.of();

    Probe(Release release, Backend backend, Setup setup, ProbeScope scope) throws Failure {
        this.subject = backend.title() + "'s driver";
        var command = new ArrayList<>(release.java(ProbeMain.class));
        command.addAll(ProbeMain.arguments(backend, setup, scope));
        var builder = new ProcessBuilder(command)
                .directory(release.lib().toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().keySet().retainAll(INHERITED);
        builder.environment()
                .putAll(Map.of("PATH", "/usr/local/bin:/usr/bin:/bin", "LC_ALL", "C.UTF-8", "MALLOC_ARENA_MAX", "2"));
        try {
            this.process = builder.start();
        } catch (IOException failure) {
            throw new Failure("the probe could not be started: " + failure.getMessage());
        }
        Thread.ofPlatform().daemon().name("probe-answers").start(this::collect);
    }

    /** Call this once, first. */
    Inventory inventory(Duration patience) throws Failure {
        Frame answer = await(patience);
        try {
            return Json.read(answer.fields().getFirst(), Inventory.class);
        } catch (RuntimeException garbled) {
            throw new Failure(GARBLED);
        }
    }

    List<Reading> read(Set<Metric> wanted, Duration patience) throws Failure {
        try {
            process.getOutputStream().write(Frame.encode(List.of(Frame.ofAll("read", List.copyOf(wanted)))));
            process.getOutputStream().flush();
        } catch (IOException ended) {
            // The wait for the answer finds that out.
        }
        var readings = new ArrayList<Reading>();
        try {
            for (byte[] field : await(patience).fields()) {
                readings.add(ReadingBytes.read(field));
            }
        } catch (IOException | RuntimeException garbled) {
            throw new Failure(GARBLED);
        }
        return readings;
    }

    /** With any command that it runs. Returns whether they have all gone: one that is stuck in the kernel stays. */
    boolean kill() {
        if (process.isAlive()) {
            commands = Stream.concat(commands.stream(), process.descendants())
                    .distinct()
                    .toList();
        }
        process.toHandle().destroyForcibly();
        commands.forEach(ProcessHandle::destroyForcibly);
        long deadline = System.nanoTime() + TIME_TO_DIE.toNanos();
        while (lingers() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        return !lingers();
    }

    boolean lingers() {
        return process.isAlive() || commands.stream().anyMatch(Processes::isRunning);
    }

    long pid() {
        return process.pid();
    }

    /** The patience is for silence: it starts afresh with each device, so that none is blamed for the time of others. */
    private Frame await(Duration patience) throws Failure {
        try {
            String key = null;
            while (true) {
                Duration limit = key == null ? patience : TIME_FOR_ONE_DEVICE;
                Frame answer = answers.poll(limit.toNanos(), TimeUnit.NANOSECONDS);
                String about = key == null ? "" : " when asked about this device";
                if (answer == null) {
                    throw new Failure(subject + " did not answer in " + limit.toSeconds() + " s" + about, key);
                }
                switch (answer.kind()) {
                    case "asking" -> key = answer.text(0);
                    case "asked" -> key = null;
                    case "answer" -> {
                        return answer;
                    }
                    case "failure" ->
                        throw new Failure(subject + " could not be read" + about + ": " + answer.text(0), key);
                    default ->
                        throw new Failure(
                                subject + " crashed the probe" + (key == null ? " that reads it" : about), key);
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new Failure("the wait for " + subject + " was interrupted");
        }
    }

    private void collect() {
        try (InputStream in = process.getInputStream()) {
            while (true) {
                answers.add(Frame.read(in));
            }
        } catch (IOException ended) {
            answers.add(ENDED);
        }
    }
}

package berth.device;

import static java.util.Objects.requireNonNull;

import berth.model.Text;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A vendor's command, for machines that lack its library. {@link PrintedValues} reads what it prints. */
public record Tool(Path program, Duration patience) {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final int MOST_BYTES = 16 << 20;

    /** The command did not run to its end. The message names it and says why. */
    public static final class Failure extends Exception {
        public Failure(String message) {
            super(message);
        }

        @Override
        public String getMessage() {
            return requireNonNull(super.getMessage());
        }
    }

    public record Output(int status, String out, String err) {
        /** The first line of its complaint, wherever it printed that. */
        public String complaint() {
            return (err.isBlank() ? out : err).strip().lines().findFirst().orElse("status " + status);
        }
    }

    /** The first of the names that is installed. */
    public static Optional<Tool> find(List<Path> searchPath, String... names) {
        return Stream.of(names)
                .flatMap(name -> searchPath.stream().map(folder -> folder.resolve(name)))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .map(file -> new Tool(file, PATIENCE));
    }

    public String name() {
        return program.getFileName().toString();
    }

    /** For a message that quotes the command. */
    public String says(String complaint) {
        return name() + " says \"" + Text.printable(complaint) + "\"";
    }

    /** The output of a run that must succeed. */
    public String out(String... arguments) throws Failure {
        Output output = run(arguments);
        if (output.status != 0) {
            throw new Failure(says(output.complaint()));
        }
        return output.out;
    }

    /** Whatever its status, since a command that cannot read one device may still print the others. */
    public Output run(String... arguments) throws Failure {
        var builder = new ProcessBuilder(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                        .toList())
                .redirectInput(new File("/dev/null"));
        builder.environment().put("LC_ALL", "C");
        try {
            return finish(builder.start());
        } catch (IOException | InterruptedException failure) {
            throw new Failure(name() + " could not be run: " + failure.getMessage());
        }
    }

    private Output finish(Process process) throws Failure, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        Future<String> out = collect(process, process.getInputStream());
        Future<String> err = collect(process, process.getErrorStream());
        try {
            String printed = out.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            String complained = err.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (!process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                throw new TimeoutException();
            }
            return new Output(process.exitValue(), printed, complained);
        } catch (TimeoutException hung) {
            kill(process);
            throw new Failure(name() + " did not answer in " + patience.toSeconds() + " s");
        } catch (ExecutionException failure) {
            throw new Failure(name() + " printed more than " + (MOST_BYTES >> 20) + " MiB, or could not be read");
        }
    }

    private static Future<String> collect(Process process, InputStream stream) {
        var text = new FutureTask<>(() -> {
            try (stream) {
                byte[] bytes = stream.readNBytes(MOST_BYTES + 1);
                if (bytes.length > MOST_BYTES) {
                    kill(process);
                    throw new IOException("too much output");
                }
                return Text.decode(bytes);
            }
        });
        Thread.ofPlatform().daemon().name("tool").start(text);
        return text;
    }

    private static void kill(Process process) {
        List<ProcessHandle> started = process.descendants().toList();
        process.toHandle().destroyForcibly();
        started.forEach(ProcessHandle::destroyForcibly);
    }
}

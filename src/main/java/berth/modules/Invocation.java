package berth.modules;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;

/**
 * One run of a module system's program.
 *
 * @param folder where it runs; empty for anywhere
 */
record Invocation(List<String> words, Map<String, String> environment, String folder) {
    private static final int MOST_OUTPUT = 256 << 20;
    private static final Pattern VARIABLE_NAME = Pattern.compile("[A-Za-z_]\\w*");

    record Reply(int status, String out, String errors) {}

    /** Throws a {@link Problem} if the time runs out, and then leaves nothing running. */
    Reply run(Duration patience) {
        String program = Text.printable(words.getFirst());
        var shell = new ProcessBuilder("/bin/sh");
        shell.environment().clear();
        try {
            Process process = shell.start();
            try {
                return inBackground(() -> converse(process)).get(patience.toMillis(), TimeUnit.MILLISECONDS);
            } finally {
                List<ProcessHandle> left =
                        process.isAlive() ? process.descendants().toList() : List.of();
                process.toHandle().destroyForcibly();
                left.forEach(ProcessHandle::destroyForcibly);
            }
        } catch (TimeoutException _) {
            throw new Problem(program + " gave no answer in time; a module file may hang, or its disk be slow");
        } catch (IOException | ExecutionException | InterruptedException failure) {
            throw new Problem("cannot run " + program + ": "
                    + requireNonNullElse(failure.getCause(), failure).getMessage());
        }
    }

    private Reply converse(Process process) throws IOException, InterruptedException, ExecutionException {
        Future<String> errors = inBackground(() -> read(process.getErrorStream()));
        try (OutputStream input = process.getOutputStream()) {
            input.write(Text.encode(script()));
        }
        String out = read(process.getInputStream());
        return new Reply(process.waitFor(), out, errors.get());
    }

    /** Java would pass words and variables through the locale, and lose bytes. A shell's quotes keep them all. */
    private String script() {
        var script = new StringBuilder();
        environment.forEach((name, value) -> {
            if (VARIABLE_NAME.matcher(name).matches()) {
                // With "command", a name that the shell keeps for itself does not end it.
                script.append("command export ")
                        .append(name)
                        .append('=')
                        .append(Text.shellQuoted(value))
                        .append(" 2>/dev/null\n");
            }
        });
        script.append("cd ")
                .append(Text.shellQuoted(folder.isEmpty() ? "/" : folder))
                .append(" 2>/dev/null\nexec");
        words.forEach(word -> script.append(' ').append(Text.shellQuoted(word)));
        return script.append(" </dev/null\n").toString();
    }

    private static String read(InputStream stream) throws IOException {
        try (stream) {
            byte[] bytes = stream.readNBytes(MOST_OUTPUT);
            if (bytes.length == MOST_OUTPUT) {
                throw new IOException("it printed over 256 MB");
            }
            return Text.decode(bytes);
        }
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().name("module command").daemon().start(task);
        return task;
    }
}

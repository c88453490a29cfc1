package berth.engine;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A process that is given some input, and whose output is read to its end. */
public record ChildProcess(Process process) {
    private static final int MOST_OUTPUT = 256 << 20;

    /**
     * Empty if the time ran out. Nothing is left running then.
     *
     * @param enough once its output holds this, it is ended and counts as having succeeded
     */
    public Optional<Host.Reply> converse(byte[] input, Duration patience, @Nullable Pattern enough) throws IOException {
        var _ = inBackground(() -> feed(input));
        try {
            return Optional.of(inBackground(() -> readReply(enough)).get(patience.toMillis(), TimeUnit.MILLISECONDS));
        } catch (TimeoutException _) {
            return Optional.empty();
        } catch (ExecutionException | InterruptedException failure) {
            throw new IOException(
                    requireNonNullElse(failure.getCause(), failure).getMessage(), failure);
        } finally {
            kill();
        }
    }

    public static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().name("child").daemon().start(task);
        return task;
    }

    /** With all that it has started. */
    public void kill() {
        List<ProcessHandle> started = process.isAlive() ? process.descendants().toList() : List.of();
        process.toHandle().destroyForcibly();
        started.forEach(ProcessHandle::destroyForcibly);
    }

    /** Fails if the process exits without reading its input, which is no error. */
    private boolean feed(byte[] input) throws IOException {
        try (OutputStream stream = process.getOutputStream()) {
            stream.write(input);
            return true;
        }
    }

    private Host.Reply readReply(@Nullable Pattern enough)
            throws IOException, InterruptedException, ExecutionException {
        var errors = new ByteArrayOutputStream();
        Future<Boolean> errorsRead = inBackground(() -> copyUntil(null, process.getErrorStream(), errors));
        var out = new ByteArrayOutputStream();
        boolean satisfied = copyUntil(enough, process.getInputStream(), out);
        if (satisfied) {
            kill();
        }
        int status = satisfied ? 0 : process.waitFor();
        errorsRead.get();
        return new Host.Reply(status, Text.decode(out.toByteArray()), Text.decode(errors.toByteArray()));
    }

    private static boolean copyUntil(@Nullable Pattern enough, InputStream from, ByteArrayOutputStream to)
            throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int size = from.read(buffer); size >= 0; size = from.read(buffer)) {
            to.write(buffer, 0, size);
            if (to.size() > MOST_OUTPUT) {
                throw new IOException("it printed over 256 MB");
            }
            if (enough != null && enough.matcher(to.toString(ISO_8859_1)).find()) {
                return true;
            }
        }
        return false;
    }
}

package berth.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import berth.engine.LocalHost;
import berth.engine.Piece;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Frame;
import berth.os.Release;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** This machine. The relay starts each command, and finds it on the caller's PATH, berth's own aside. */
public record ThisLoginNode(LocalHost files, Release release, Caller caller) implements LoginNode {
    /** Longer than Slurm's commands take to give up on a controller by themselves. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @Override
    public Reply run(Command command) {
        String name = command.words().getFirst();
        try {
            Process process = new ProcessBuilder(release.bin().resolve("berth").toString(), "--exec-described").start();
            try {
                return converse(process, command).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            } finally {
                process.destroy();
            }
        } catch (TimeoutException _) {
            return Reply.none(name);
        } catch (IOException | ExecutionException | InterruptedException failure) {
            throw new Problem("cannot run " + name + ": " + failure.getMessage());
        }
    }

    @Override
    public Piece piece(String path, long offset, int limit) {
        return files.piece(path, offset, limit);
    }

    private Future<Reply> converse(Process process, Command command) {
        var _ = inBackground(() -> feed(process, command));
        Future<byte[]> errors = inBackground(process.getErrorStream()::readAllBytes);
        return inBackground(() -> {
            var out = new ByteArrayOutputStream();
            boolean enough = copyUntil(command.enough(), process.getInputStream(), out);
            if (enough) {
                process.toHandle().destroy();
            }
            return new Reply(enough ? 0 : process.waitFor(), Text.decode(out.toByteArray()), Text.decode(errors.get()));
        });
    }

    /** Fails, and nobody minds, if the command exits without reading its input. */
    private boolean feed(Process process, Command command) throws IOException {
        try (OutputStream input = process.getOutputStream()) {
            input.write(Frame.encode(List.of(
                    Frame.ofAll("arguments", command.words()),
                    Frame.ofVariables(command.environment()),
                    Frame.of("folder", command.folder()),
                    Frame.ofAll("limits", caller.limits()))));
            input.write(Text.encode(command.input()));
            return true;
        }
    }

    private static boolean copyUntil(@Nullable Pattern enough, InputStream from, ByteArrayOutputStream to)
            throws IOException {
        byte[] buffer = new byte[8192];
        for (int size = from.read(buffer); size >= 0; size = from.read(buffer)) {
            to.write(buffer, 0, size);
            if (enough != null && enough.matcher(to.toString(ISO_8859_1)).find()) {
                return true;
            }
        }
        return false;
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        var task = new FutureTask<>(work);
        Thread.ofPlatform().name("slurm command").daemon().start(task);
        return task;
    }
}

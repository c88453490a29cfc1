package berth.device;

import berth.json.Json;
import berth.os.Frame;
import berth.os.Release;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Runs the probe process, and survives whatever happens to it. */
public final class Probe {
    /** Enough for a large machine whose driver must first wake each GPU. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Probe() {}

    public static Inventory discover(Release release, String nvmlLibrary) {
        return discover(release, nvmlLibrary, PATIENCE);
    }

    static Inventory discover(Release release, String nvmlLibrary, Duration patience) {
        var command = new ArrayList<>(release.java(ProbeMain.class));
        command.add(nvmlLibrary);
        try {
            Process probe = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                var answer = new FutureTask<>(() -> Json.read(
                        Frame.read(probe.getInputStream())
                                .expect("inventory", 1)
                                .fields()
                                .getFirst(),
                        Inventory.class));
                Thread.ofPlatform().daemon().name("probe").start(answer);
                return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            } finally {
                probe.toHandle().destroyForcibly();
            }
        } catch (TimeoutException hung) {
            return failed("NVIDIA's library did not answer in " + patience.toSeconds() + " s");
        } catch (ExecutionException crashed) {
            return failed("NVIDIA's library crashed");
        } catch (IOException | InterruptedException failure) {
            return failed("the probe could not be run: " + failure.getMessage());
        }
    }

    private static Inventory failed(String cause) {
        return Inventory.none("no GPU was found: " + cause + "; once nvidia-smi works, run: berth service stop");
    }
}

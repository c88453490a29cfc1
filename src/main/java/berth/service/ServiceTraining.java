package berth.service;

import berth.os.Release;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.FutureTask;

/** The service as the build runs it to record its ahead-of-time cache: it serves this machine beside its own target. */
public final class ServiceTraining {
    private ServiceTraining() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Release release = Release.current();
        var local = new Service(Target.of(Optional.of("local"), Callers.ownVariables(), release), release);
        Thread.ofPlatform().daemon().start(new FutureTask<>(() -> {
            local.serve(false);
            return true;
        }));
        // Not by its main, which leaves the folder in which the JVM must write its cache.
        Runtime.getRuntime().halt(ServiceMain.run(false, true));
    }
}

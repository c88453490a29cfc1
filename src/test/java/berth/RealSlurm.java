package berth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;

/**
 * A private, real Slurm on bench/sites/mixed.conf, lent to one {@link Lab} at a time. It starts when first borrowed
 * and stops with the tests. If {@code $ORACLE} names the folder of one that is up, that one is used and left up.
 */
final class RealSlurm {
    /** Undoes whatever a test may have left. */
    static final String RESET = """
            scancel --quiet --user=root
            scancel --quiet --user=nobody
            await '[[ -z $(squeue -ah) ]]'
            for name in $(scontrol -o show reservations | grep -o '^ReservationName=[^ ]*'); do scontrol delete $name; done
            for name in $(sinfo -hN -t drain,down -o %N | sort -u); do scontrol update NodeName=$name State=resume; done
            await '[[ $(sinfo -hN -o %t | sort -u) == idle ]]'
            """;

    private static final Semaphore TURN = new Semaphore(1, true);
    private static RealSlurm shared;

    private final Path folder;

    private RealSlurm(Path folder) {
        this.folder = folder;
    }

    static RealSlurm borrow() {
        RealSlurm slurm = shared();
        TURN.acquireUninterruptibly();
        return slurm;
    }

    void giveBack() {
        TURN.release();
    }

    Path configuration() {
        return folder.resolve("etc/slurm.conf");
    }

    private static synchronized RealSlurm shared() {
        if (shared == null) {
            String existing = System.getenv("ORACLE");
            shared = existing == null ? start() : new RealSlurm(Path.of(existing));
        }
        return shared;
    }

    private static RealSlurm start() {
        Lab.need(System.getProperty("user.name").equals("root"), "root");
        for (String daemon : List.of("slurmctld", "slurmd", "slurmdbd", "munged", "mariadbd")) {
            Lab.need(Files.isExecutable(Path.of("/usr/sbin", daemon)), daemon);
        }
        String script = Lab.PROJECT.resolve("bench/slurm-cluster").toString();
        String folder = run("mktemp", "--directory", "/tmp/berth-slurm.XXXXXX").strip();
        run(script, "up", folder, "mixed");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            run(script, "down", folder);
            run("rm", "-rf", folder);
        }));
        return new RealSlurm(Path.of(folder));
    }

    private static String run(String... command) {
        try {
            Process process = new ProcessBuilder(Stream.concat(Login.prefix().stream(), Stream.of(command))
                            .toList())
                    .redirectErrorStream(true)
                    .start();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor())
                    .as("the status of %s, which printed %s", List.of(command), printed)
                    .isZero();
            return printed;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }
}

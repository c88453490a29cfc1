package berth;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * A private, real Slurm on bench/sites/mixed.conf, lent to one {@link Lab}, or to several that agree to share it. It starts when first borrowed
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

    /** Ends the jobs of one lab among several. */
    static final String LEAVE = "for id in $(ours -o %F | sort -u); do scancel --quiet $id; done";

    static final String SCRIPT = Lab.PROJECT.resolve("bench/slurm-cluster").toString();

    private static final int PLACES = 4;
    private static final Semaphore TURN = new Semaphore(PLACES, true);
    private static RealSlurm shared;

    private final Path folder;

    private RealSlurm(Path folder) {
        this.folder = folder;
    }

    static RealSlurm borrow(boolean alone) {
        RealSlurm slurm = shared();
        TURN.acquireUninterruptibly(alone ? PLACES : 1);
        return slurm;
    }

    void giveBack(boolean alone) {
        TURN.release(alone ? PLACES : 1);
    }

    Path folder() {
        return folder;
    }

    Path configuration() {
        return folder.resolve("etc/slurm.conf");
    }

    private static synchronized RealSlurm shared() {
        if (shared == null) {
            String existing = System.getenv("ORACLE");
            if (existing == null) {
                shared = start("mixed");
                Runtime.getRuntime().addShutdownHook(new Thread(shared::stop));
            } else {
                shared = new RealSlurm(Path.of(existing));
            }
        }
        return shared;
    }

    /** On one of bench/sites, for the caller alone, who must stop it. */
    static RealSlurm start(String site) {
        Lab.need(System.getProperty("user.name").equals("root"), "root");
        for (String daemon : List.of("slurmctld", "slurmd", "slurmdbd", "munged", "mariadbd")) {
            Lab.need(Files.isExecutable(Path.of("/usr/sbin", daemon)), daemon);
        }
        String folder =
                Login.run("mktemp", "--directory", "/tmp/berth-slurm.XXXXXX").strip();
        Login.run("chmod", "755", folder);
        Login.run(SCRIPT, "up", folder, site);
        return new RealSlurm(Path.of(folder));
    }

    void stop() {
        Login.run(SCRIPT, "down", folder.toString());
        Login.run("rm", "-rf", folder.toString());
    }
}

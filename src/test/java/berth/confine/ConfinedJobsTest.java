package berth.confine;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A shared service's limits on cores, memory and processes, and the life of its cgroups. */
class ConfinedJobsTest {
    private static final String HOG = "head -c 300M /dev/zero | tail >/dev/null";

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @RegisterExtension
    final TestCgroups cgroups = new TestCgroups();

    private TestCgroups.Group home;

    @BeforeEach
    void serve() {
        TestCgroups.needVersion1();
        home = cgroups.make();
        server.configure("default_memory_per_cpu = \"100M\"\n[confinement]\nmax_processes = 40\n");
        server.out(home.entry() + "; serve");
    }

    @Test
    void aJobThatGoesOverItsMemoryEndsAsOnSlurm() {
        assertThat(server.out("ada", "job --wrap '" + HOG + "; echo went on' | tail -2"))
                .isEqualTo("went on\nslurmstepd: error: Detected 1 oom-kill event(s) in StepId=1.batch. Some of your"
                        + " processes may have been killed by the cgroup out-of-memory handler.\n");
        assertThat(server.out(
                        "ada", "job --mem=50M --wrap \"srun sh -c '" + HOG + "' || { echo srun \\$?; exit 3; }\""))
                .contains("in StepId=2.0. Some", ": task 0: Out Of Memory\n", "srun 1\n");
        server.out("ada", "job --wrap \"srun sh -c '" + HOG + "'; true\"; job --mem=400M --wrap '" + HOG + "'");

        assertThat(server.out("sacct -nP -o JobID,State,ExitCode")).isEqualTo("""
                1|OUT_OF_MEMORY|0:125
                1.batch|OUT_OF_MEMORY|0:125
                2|OUT_OF_MEMORY|0:125
                2.batch|FAILED|3:0
                2.0|OUT_OF_MEMORY|0:125
                3|COMPLETED|0:0
                3.batch|COMPLETED|0:0
                3.0|OUT_OF_MEMORY|0:125
                4|COMPLETED|0:0
                4.batch|COMPLETED|0:0
                """);
        assertThat(server.run("ada", "berth why 2").out())
                .contains("killed for using more memory than it had", "it had 50M", "step 2.0");
        assertThat(server.run("ada", "berth report 2").out()).contains("more than its 50M of memory", "--mem=100M");
        assertThat(home.children()).isEmpty();
    }

    @Test
    void theLimitsAreTheWholeJobsAndHoldAcrossARestart() {
        // Each step holds 60M of the job's 100M.
        String holder = "srun --overlap sh -c '(head -c 60M /dev/zero; touch full.$SLURM_STEP_ID;"
                + " until [ -e go ]; do sleep 0.1; done) | tail >/dev/null'";
        server.root()
                .write(
                        "steps.sh",
                        "#!/bin/sh\n" + holder + " &\nuntil [ -e again ]; do sleep 0.1; done\n" + holder
                                + " &\nwait\n");
        server.out("chmod 644 steps.sh");
        server.out("ada", "sbatch -Q " + server.root().folder() + "/steps.sh; await '[ -e full.0 ]'");
        server.out("crash; serve");
        assertThat(server.out("ada", """
                touch again
                await '[ -e full.1 ]'
                touch go
                ended 1
                sacct -nP -o JobID,State | grep -c '^1[.][01]|OUT_OF_MEMORY'
                salloc -Q srun sh -c 'taskset -pc 0-1023 $$ >/dev/null; nproc'
                """)).matches("[12]\n" + threadsOfACore());
        assertThat(home.children()).isEmpty();
    }

    @Test
    void nothingOutlivesAKilledShepherdOrAFloodOfForks() {
        server.out("ada", """
                sbatch -Q --wrap 'env -i setsid sh -c "sleep 600 & echo \\$! >stray"; echo $PPID >shepherd; sleep 600'
                await '[ -s shepherd ]'
                """);
        assertThat(server.out("""
                cd ../homes/ada
                kill -9 $(<shepherd)
                ended 1
                gone $(<stray)
                state 1
                """)).isEqualTo("NODE_FAIL\n");

        assertThat(server.out("ada", """
                sbatch -Q -o flood --wrap 'trap "" TERM; exec perl -e "while (1) { defined fork or open(F, q{>full}), sleep 1 }"'
                await '[ -e full ]'
                cancel 2
                cat flood
                """)).contains("berth: warning: step 2.batch was refused ");
        assertThat(home.children()).isEmpty();
    }

    private String threadsOfACore() {
        return server.out("sinfo -h -o %Z");
    }
}

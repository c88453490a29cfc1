package berth.os.proc;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FamiliesTest {
    private static final long MIB = 1 << 20;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    private final Families families = new Families();

    @Test
    void aFamilyHasItsOrphansAndTheTimeOfThoseThatHaveEnded() {
        long shepherd = start("""
                until [ -e begin ]; do sleep 0.05; done
                (until read -a stat </proc/self/stat; ((stat[13] + stat[14] >= 100)); do :; done)
                (setsid sleep 600 & echo $! >orphan)
                """);
        assertThat(families.read(Set.of(shepherd)).get(shepherd).cpu()).isLessThan(Duration.ofMillis(900));

        long orphan = Long.parseLong(
                lab.out("touch begin; await 'test -e ready'; cat orphan").strip());
        Families.Use use = families.read(Set.of(shepherd)).get(shepherd);
        assertThat(use.pids())
                .contains(orphan)
                .doesNotContain(shepherd, ProcessHandle.current().pid());
        assertThat(use.cpu()).isBetween(Duration.ofSeconds(1), Duration.ofMillis(1990));

        lab.out("touch go; ended 1");
        assertThat(families.read(Set.of(shepherd))).isEmpty();
    }

    @Test
    void pagesThatForksShareCountOnceAndOthersEach() {
        long shepherd = start("""
                big=$(head -c 30M /dev/zero | tr '\\0' x)
                for fork in 1 2 3 4 5 6; do (sleep 600; true) & done
                """);
        lab.out("await 'test -e ready'");
        Families.Use shared = families.read(Set.of(shepherd)).get(shepherd);
        long counted = Footprint.ofFamilies(List.of(shepherd)).get(shepherd).residentKibibytes() << 10;
        assertThat(shared.residentBytes()).isBetween(30 * MIB, counted / 3);

        lab.out("touch go; ended 1; rm go ready");
        long second = start("""
                for own in 1 2 3; do bash -c 'big=$(head -c 30M /dev/zero | tr "\\0" x); touch has$0; sleep 600; true' $own & done
                until [ -e has1 -a -e has2 -a -e has3 ]; do sleep 0.05; done
                """);
        lab.out("await 'test -e ready'");
        assertThat(families.read(Set.of(second)).get(second).residentBytes()).isGreaterThan(90 * MIB);
    }

    /** Returns the pid of the job's shepherd. */
    private long start(String lines) {
        lab.write(
                "job.sh",
                "#!/bin/bash\necho $PPID >shepherd\n" + lines + "touch ready; until [ -e go ]; do sleep 0.05; done\n");
        return Long.parseLong(lab.out("rm -f shepherd; sbatch -Q job.sh; await 'test -s shepherd'; cat shepherd")
                .strip());
    }
}

package berth.confine;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PersonalConfinementTest {
    private static final String SETTINGS =
            "printf 'version = 1\\ndefault_memory_per_cpu = \"20M\"\\n%s' >$BERTH_HOME/local.toml\n";
    private static final String HOLD_100M = "perl -e '$x = q{x}; $x x= 1e8; sleep 1 until -e q{go}'";

    @RegisterExtension
    final Lab lab = Lab.onThisMachine().asUser();

    @RegisterExtension
    final TestCgroups cgroups = new TestCgroups();

    @Test
    void withNoCgroupItEndsOnlyAJobThatKeepsMoreThanItAskedFor() {
        Lab.need(Runtime.getRuntime().availableProcessors() > 1, "a second CPU");
        lab.write("hog", "#!/bin/sh\n" + HOLD_100M + "\n");
        lab.out(SETTINGS.formatted("[confinement]\\ncgroups = \"never\"\\n"));

        assertThat(lab.out("""
                sbatch -Q hog
                job --mem=50M hog
                touch go
                ended 1
                sacct -nXP -o State,ExitCode
                berth doctor | grep memory,
                """))
                .containsPattern("slurmstepd: error: Job 2 exceeded memory limit \\(\\d+ > 52428800\\), being killed\n")
                .contains("COMPLETED|0:0\nOUT_OF_MEMORY|0:125\n", "memory, on trust: a job that asked for memory");
    }

    @Test
    void itUsesACgroupThatItHasToItself() {
        TestCgroups.needVersion1();
        TestCgroups.Group own = cgroups.make();
        own.parts().forEach(part -> lab.asRoot("chown -R nobody " + part.folder()));
        lab.write("hog", "#!/bin/sh\n" + HOLD_100M + "\n");
        lab.out(SETTINGS.formatted("") + "touch go; (" + own.entry() + "; exec berth service start)");

        assertThat(lab.out("job hog; job --mem=50M hog; sacct -nXP -o State; berth doctor | grep limits"))
                .contains("oom-kill event(s) in StepId=2.batch", "COMPLETED\nOUT_OF_MEMORY\n")
                .contains("cores, enforced", "memory, enforced", "processes, enforced");
        assertThat(own.children()).isEmpty();
    }
}

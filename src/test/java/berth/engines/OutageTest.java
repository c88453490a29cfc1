package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Slurm's daemons are really stopped, under a job that is followed over ssh. */
class OutageTest {
    @RegisterExtension
    final Lab lab = Lab.overSsh().onItsOwnSlurm();

    private String out(String lines) {
        return lab.out(EngineContract.FUNCTIONS + lines);
    }

    @Test
    void aJobIsFollowedThroughAStoppedControllerToItsEndWithAccountingDown() {
        out("""
                sed '$a MessageTimeout=2' $FAR_SLURM_CONF >impatient.conf; at_login "export SLURM_CONF=$PWD/impatient.conf"
                { berth run --wrap "echo one; until [ -e more ]; do sleep 0.05; done; echo two; $hold; exit 3" || echo $? >status; } >seen 2>said &
                shows one
                """);
        lab.daemon("stop", "slurmctld");
        out("touch more; shows two; says 'waiting for Slurm to answer'");
        lab.daemon("start", "slurmctld");
        out("await 'squeue -h | grep R'");
        lab.daemon("stop", "slurmdbd");

        assertThat(
                        out(
                                "touch go; await 'test -s status'; cat status seen; berth doctor | grep accounts | cut -c1-4; cat said"))
                .startsWith("3\none\ntwo\nnote\n")
                .contains("FAILED (exit code 3)");
    }
}

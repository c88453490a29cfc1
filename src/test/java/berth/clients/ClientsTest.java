package berth.clients;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Programs that drive Slurm, unmodified. {@code $CLIENTS_PYTHON} is a Python that has them; .ci/run makes one. */
class ClientsTest {
    private static final String PYTHON = System.getenv("CLIENTS_PYTHON");

    @RegisterExtension
    final Lab lab = Lab.onMixed();

    @Test
    void submititRunsArraysAndTasksAndCancels() {
        assertThat(run("submitit_array.py")).isEqualTo("""
                slurm
                (0, '0', 1) COMPLETED
                (1, '1', 1) COMPLETED
                True FAILED
                (9, '3', 1) COMPLETED
                [(0, 0, 'c7-1'), (1, 1, 'c7-1'), (2, 0, 'c7-2'), (3, 1, 'c7-2')]
                PENDING
                CANCELLED
                """);
    }

    @Test
    void submititRequeuesAJobThatTimesOutIfItCanSaveItsWork() {
        assertThat(run("submitit_timeout.py")).isEqualTo("restarts: 1\nstarted resumed\nTrue\n");
    }

    @Test
    void daskScalesUpComputesAndScalesDown() {
        assertThat(run("dask_scaling.py")).isEqualTo("""
                ['dask-worker RUNNING', 'dask-worker RUNNING']
                2 jobs
                328350
                ['dask-worker RUNNING']
                2 CPUs
                []
                """);
    }

    private String run(String program) {
        Lab.need(PYTHON != null, "$CLIENTS_PYTHON");
        return lab.out(Text.shellQuoted(PYTHON) + " \"$PROJECT/src/test/resources/clients/" + program + "\"");
    }
}

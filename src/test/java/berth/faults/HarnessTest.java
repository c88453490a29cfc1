package berth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Short runs of bench/faults. */
class HarnessTest {
    private static final String CHECKS =
            "each of these checks failed when it should: twice, once, lost, queued twice, ending, gpu, process, file";

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aPersonalServiceKeepsItsPromises() {
        lab.needProgram("python3");
        assertThat(lab.out("$PROJECT/bench/faults --prove --service=4 --shepherd=1 --shutdown=1 --relay=2"))
                .contains(CHECKS + "\n", "every check held");
    }

    @Test
    void aSharedAndConfinedOneDoesToo() {
        lab.needProgram("python3");
        lab.needRoot();
        assertThat(lab.out(StandInGpus.headerAssignment()
                        + " $PROJECT/bench/faults --shared --prove --service=1 --shepherd=1"))
                .contains(CHECKS + ", cgroup\n", "every check held");
    }
}

package berth.service.answers;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TrialsTest {
    @RegisterExtension
    final Lab lab = Lab.onMixed();

    @Test
    void aTrialTellsTheGrantAndItsStartOrWhyThereIsNone() {
        lab.write("job.sh", "#!/bin/sh\n#SBATCH -p gpu -G a100:2 -c 4 --mem=8G -t 30\ntrue\n");
        List<String> grant = List.of("1 simulated: gpu03", "2 x a100", "8G", "00:30:00");

        assertThat(lab.out("berth check job.sh")).containsSubsequence(grant).containsPattern("start +now");
        assertThat(lab.out("scontrol update nodename=gpu03 state=drain reason=fan; berth check job.sh"))
                .containsSubsequence(grant)
                .contains("cannot be foreseen: it needs nodes or devices that are out of service");
    }
}

package berth.differential;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The recordings are true: real Slurm still gives them. The package comment says how to choose other cases. */
class LiveSampleTest {
    private static final int FILES = Integer.parseInt(System.getenv().getOrDefault("SAMPLE_FILES", "4"));
    private static final int CASES_IN_EACH = Integer.parseInt(System.getenv().getOrDefault("SAMPLE", "6"));

    private final Random random = new Random(Long.parseLong(System.getenv().getOrDefault("SEED", "2205")));

    @Test
    void slurmStillGivesTheRecordedAnswers() {
        var untrue = new ArrayList<String>();
        for (CaseFile file : sample(CaseFile.chosen(), FILES)) {
            Stage.play(Lab.onSlurm(), file, sample(file.chosenCases(), CASES_IN_EACH), (each, live) -> {
                Answer recorded =
                        file.recorded(each).orElseThrow(() -> new AssertionError(each.title() + " is not recorded"));
                if (!recorded.isMetBy(live)) {
                    untrue.add("%s: %s (- recorded, + live)\n%s\n"
                            .formatted(file.name(), each.title(), recorded.diff(live)));
                }
            });
        }
        assertThat(untrue).isEmpty();
    }

    private <T> List<T> sample(List<T> all, int size) {
        var shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(size, all.size()));
    }
}

package berth.cli.run;

import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobState;
import berth.sweep.ArrayProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgressBarTest {
    private static JobStatus tasks(String name, JobState state) {
        var end = new JobStatus.End(JobStatus.Exit.CLEAN, Duration.ofMinutes(1), null, null, null, List.of());
        return new JobStatus(name, state, 0, null, null, null, null, state.isFinal() ? end : null);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 51, 40, 20})
    void theFailuresFitAnyWidth(int room) {
        var census = new ArrayProgress();
        census.add(new Standing(
                Instant.EPOCH,
                true,
                List.of(
                        tasks("1_1", JobState.COMPLETED),
                        tasks("1_2", JobState.FAILED),
                        tasks("1_3", JobState.RUNNING),
                        tasks("1_[4-200]", JobState.PENDING))));

        assertThat(ProgressBar.words(census, room))
                .hasSizeLessThanOrEqualTo(room)
                .startsWith("2/200")
                .endsWith(" 1 FAILED");
    }
}

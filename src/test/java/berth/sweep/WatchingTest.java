package berth.sweep;

import static berth.model.JobState.CANCELLED;
import static berth.model.JobState.COMPLETED;
import static berth.model.JobState.FAILED;
import static berth.model.JobState.PENDING;
import static berth.model.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.JobStatus;
import berth.engine.Standing;
import berth.model.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What is made of an array's standings: when to hold it, and how long it has to go. */
class WatchingTest {
    private static Stream<JobStatus> tasks(int first, int last, JobState state, int seconds) {
        var end = new JobStatus.End(JobStatus.Exit.CLEAN, Duration.ofSeconds(seconds), null, null, null, List.of());
        return state == PENDING
                ? Stream.of(new JobStatus("7_[" + first + "-" + last + "%4]", state, 0, null, null, null, null, null))
                : IntStream.rangeClosed(first, last)
                        .mapToObj(index -> new JobStatus(
                                "7_" + index, state, 0, null, null, null, null, state.isFinal() ? end : null));
    }

    @SafeVarargs
    @SuppressWarnings("varargs")
    private static Standing at(int seconds, Stream<JobStatus>... tasks) {
        return new Standing(
                Instant.ofEpochSecond(seconds),
                true,
                Stream.of(tasks).flatMap(some -> some).toList());
    }

    @Test
    void theFuseBlowsOnceWhenTheFirstFiveHaveFailedSoon() {
        var fuse = new FuseWatch(true);
        assertThat(fuse.blows(at(0, tasks(1, 4, FAILED, 2), tasks(5, 99, PENDING, 0))))
                .isFalse();
        assertThat(fuse.blows(at(9, tasks(5, 5, FAILED, 2), tasks(6, 99, PENDING, 0))))
                .isTrue();
        assertThat(fuse.blows(at(19, tasks(6, 20, FAILED, 2), tasks(21, 99, PENDING, 0))))
                .isFalse();
    }

    @Test
    void otherFailuresLeaveTheSweepAlone() {
        assertThat(List.of(
                        at(0, tasks(1, 5, FAILED, 31), tasks(6, 99, PENDING, 0)),
                        at(0, tasks(1, 5, CANCELLED, 1), tasks(6, 99, PENDING, 0)),
                        at(0, tasks(1, 5, FAILED, 1), tasks(6, 6, COMPLETED, 1), tasks(7, 99, PENDING, 0)),
                        at(0, tasks(1, 1, RUNNING, 0), tasks(2, 20, FAILED, 1), tasks(21, 99, PENDING, 0)),
                        at(0, tasks(1, 5, FAILED, 1), tasks(6, 9, RUNNING, 0))))
                .noneMatch(standing -> new FuseWatch(true).blows(standing));
    }

    @Test
    void attachingToAReleasedSweepGivesItAnotherFive() {
        var fuse = new FuseWatch(false);
        assertThat(fuse.blows(at(0, tasks(1, 5, FAILED, 1), tasks(6, 99, PENDING, 0))))
                .isFalse();
        assertThat(fuse.blows(at(9, tasks(6, 10, FAILED, 1), tasks(11, 99, PENDING, 0))))
                .isTrue();
    }

    @Test
    void theTimeLeftIsUnknownUntilATaskCompletesAndThenFollowsThePace() {
        var progress = new ArrayProgress();
        progress.add(at(0, tasks(1, 4, RUNNING, 0), tasks(5, 20, PENDING, 0)));
        assertThat(progress.timeLeft()).isEmpty();

        progress.add(at(600, tasks(1, 4, COMPLETED, 600), tasks(5, 8, RUNNING, 0), tasks(9, 20, PENDING, 0)));
        assertThat(progress.timeLeft()).contains(Duration.ofMinutes(40));
        assertThat(progress.counts()).isEqualTo(Map.of(COMPLETED, 4, RUNNING, 4, PENDING, 12));

        // The second round waited for 20 minutes.
        progress.add(at(2400, tasks(5, 8, COMPLETED, 600), tasks(9, 12, RUNNING, 0), tasks(13, 20, PENDING, 0)));
        assertThat(progress.timeLeft()).contains(Duration.ofMinutes(50));
        assertThat(progress.total()).isEqualTo(20);
    }
}

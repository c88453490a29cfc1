package berth.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Control;
import berth.model.Fuse;
import berth.model.Indices;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Queueing;
import berth.model.Rejection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArraysAndDependenciesTest {
    private final Story box = Story.on(Story.node("box", 16, 1, "a100", "a100", "a100", "a100"));

    @Test
    void anArrayRunsWithinItsThrottleAndItsLastTaskKeepsItsId() {
        var array = box.submit("--array=0-8:2%2");
        assertThat(box.names(JobState.RUNNING)).containsExactly("1_0", "1_2");
        assertThat(box.names(JobState.PENDING)).containsExactly("1_[4-8:2%2]");
        assertThat(box.why(array)).isEqualTo("JobArrayTaskLimit");

        box.change(changes -> changes.throttle(array, 0));
        assertThat(box.running()).hasSize(5);
        assertThat(box.task(array, 8)).isEqualTo(array);
    }

    @ParameterizedTest
    @CsvSource({"0, JobHeldUser, 1", "1, JobArrayTaskLimit, 2", "6, JobArrayTaskLimit, 2"})
    void aFuseHoldsBeforeTheNextStartUnlessATaskHasCompleted(int completing, String reason, int running) {
        var array = box.submit("--array=1-20%2", new Fuse("sweep", 5, 0));
        for (int index : List.of(1, 2, 3, 4, 6, 5)) {
            if (index == completing) {
                box.finish(box.task(array, index));
            } else {
                box.fail(box.task(array, index));
            }
        }
        assertThat(box.why(array)).isEqualTo(reason);
        assertThat(box.running()).hasSize(running);
    }

    @Test
    void someTasksCanBeHeldOrCancelledWithoutTheRest() {
        var array = box.submit("--array=1-100000 --gpus=4");
        box.control(new JobRef(array, Indices.of(2)), new Control.Hold(Queueing.Hold.BY_USER));
        box.control(new JobRef(array, new Indices(List.of(new Indices.Range(4, 99_999, 1)))), new Control.Cancel());
        box.finish(box.task(array, 1));
        assertThat(box.names(JobState.RUNNING)).containsExactly("1_3");
        assertThat(box.names(JobState.PENDING)).containsExactly("1_2", "1_[100000]");
    }

    @ParameterizedTest
    @CsvSource({
        "afterok, true, RUNNING",
        "afterok, false, PENDING",
        "afternotok, true, PENDING",
        "afternotok, false, RUNNING",
        "afterany, true, RUNNING",
        "afterany, false, RUNNING",
        "afterburstbuffer, false, RUNNING"
    })
    void aConditionIsSettledTheSameBeforeAndAfterTheOtherEnds(String type, boolean succeeds, JobState state) {
        var first = box.submit("");
        var early = box.submit("-d " + type + ":" + first);
        assertThat(box.why(early)).isEqualTo("Dependency");
        if (succeeds) {
            box.finish(first);
        } else {
            box.fail(first);
        }
        var late = box.submit("-d " + type + ":" + first);
        assertThat(List.of(early, late)).allMatch(job -> box.job(job).state() == state);
        assertThat(box.waiting()).allMatch(job -> box.why(job).equals("DependencyNeverSatisfied"));
    }

    @Test
    void afterCountsItsDelayFromTheStart() {
        var first = box.submit("--begin=now+5minutes");
        var atOnce = box.submit("-d after:" + first);
        var later = box.submit("-d after:" + first + "+10");
        box.advance(20);
        assertThat(List.of(box.startedAt(atOnce), box.startedAt(later))).containsExactly(5L, 15L);
    }

    @Test
    void anyOneConditionMayDoAndADoomedChainCanCancelItself() {
        var one = box.submit("");
        var other = box.submit("");
        var either = box.submit("-d afterok:%s?afterok:%s".formatted(one, other));
        var both = box.submit("-d afterok:%s:%s --kill-on-invalid-dep=yes".formatted(one, other));
        var next = box.submit("-d afterok:" + both + " --kill-on-invalid-dep=yes");
        box.fail(one);
        assertThat(box.why(either)).isEqualTo("Dependency");
        assertThat(List.of(both, next)).allMatch(job -> box.job(job).state() == JobState.CANCELLED);
        box.finish(other);
        assertThat(box.running()).containsExactly(either);
    }

    @Test
    void anArrayAsAWholeSucceedsOnlyIfEachTaskDoes() {
        var array = box.submit("--array=1-2");
        var whole = box.submit("-d afterok:" + array);
        var second = box.submit("-d afterok:" + array + "_2");
        box.finish(box.task(array, 2));
        assertThat(box.running()).contains(second).doesNotContain(whole);
        box.fail(box.task(array, 1));
        assertThat(box.why(whole)).isEqualTo("DependencyNeverSatisfied");
    }

    @Test
    void aftercorrPairsTasksByIndex() {
        var first = box.submit("--array=1-4");
        box.finish(box.task(first, 1));
        var second = box.submit("--array=1-4 -d aftercorr:" + first);
        box.fail(box.task(first, 2));
        box.finish(box.task(first, 4));
        assertThat(box.running())
                .containsExactlyInAnyOrder(box.task(first, 3), box.task(second, 1), box.task(second, 4));
        assertThat(box.why(box.task(second, 2))).isEqualTo("DependencyNeverSatisfied");
        box.finish(box.task(first, 3));
        assertThat(box.running()).contains(box.task(second, 3));
    }

    @Test
    void singletonsOfOneNameRunInTurn() {
        var first = box.submit("-J x");
        var second = box.submit("-J x -d singleton");
        var third = box.submit("-J x -d singleton");
        var other = box.submit("-J y -d singleton");
        box.finish(first);
        assertThat(box.running()).containsExactly(second, other);
        box.fail(second);
        assertThat(box.running()).containsExactly(third, other);
    }

    @Test
    void aRequeuedJobHasNotEndedForThoseThatDependOnIt() {
        var first = box.submit("");
        var second = box.submit("-d afterany:" + first);
        box.control(JobRef.of(first), new Control.Requeue(false));
        assertThat(box.waiting()).containsExactly(second);
        assertThat(box.job(first).restarts()).isOne();
    }

    @Test
    void aJobCanBeRequeuedForFiveMinutesAfterItsEnd() {
        var job = box.submit("");
        box.fail(job);
        assertThat(box.control(JobRef.of(job), new Control.Requeue(false))).isEmpty();
        box.finish(job);
        box.advance(5);
        assertThat(box.control(JobRef.of(job), new Control.Requeue(false)))
                .extracting(Rejection::cause)
                .containsExactly(Rejection.Cause.UNKNOWN);
    }

    @Test
    void anUpdateThatWouldMakeACircleChangesNothing() {
        var first = box.submit("--hold");
        var second = box.submit("-d afterok:" + first);
        Queueing circle = Asked.of("-d afterok:" + second, Story.BEGINNING).queueing();
        assertThatThrownBy(() -> box.change(changes ->
                        changes.update(JobRef.of(first), job -> job.request().withQueueing(circle))))
                .hasMessageContaining("would wait for itself");
        assertThat(box.why(first)).isEqualTo("JobHeldUser");
    }
}

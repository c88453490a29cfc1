package berth.schedule;

import static berth.schedule.Story.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Cap;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Reason;
import berth.model.Reservation;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.model.User;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SchedulerTest {
    private static final Node BOX = node("box", 16, 1, "a100", "a100", "a100", "a100");

    @Test
    void aShortJobUsesIdleGpusWithoutDelayingTheBigOne() {
        var box = Story.on(BOX);
        var training = box.submit("--gpus=3 --time=60");
        var big = box.submit("--gpus=4 --time=60");
        var slow = box.submit("--gpus=1 --time=90");
        var quick = box.submit("--gpus=1 --time=30");

        assertThat(box.running()).containsExactly(training, quick);
        assertThat(box.reason(slow)).isEqualTo(new Reason.Behind(big));
        assertThat(box.forecast()).isEqualTo(Map.of(big, 60L, slow, 120L));

        box.advance(60);
        assertThat(box.running()).containsExactly(big);
    }

    @Test
    void aForecastCountsARunningJobsUseOnce() {
        var box = Story.on(BOX);
        box.submitAs("bob", "-c16 --time=90");
        box.advance(90);
        box.submitAs("ann", "-c16 --time=61");
        box.advance(60);
        var bobs = box.submitAs("bob", "-c16 --time=10");
        var anns = box.submitAs("ann", "-c16 --time=10");

        assertThat(box.forecast()).isEqualTo(Map.of(anns, 151L, bobs, 161L));
        box.advance(1);
        assertThat(box.running()).containsExactly(anns);
    }

    @Test
    void aRangeOfNodesIsClaimedEvenIfItsLowEndIsTooFew() {
        var lab = Story.on(node("a", 4, 1), node("b", 4, 1));
        lab.submit("-c4 --time=10");
        var wide = lab.submit("-N1-2 -n8 --time=10");
        assertThat(lab.reason(lab.submit("-c4 --time=60"))).isEqualTo(new Reason.Behind(wide));
    }

    @Test
    void aLimitOnMemoryDecidesBetweenNodesAndNobodyIsPreemptedInVain() {
        Qos small = Qos.NORMAL.withName("small").withPerJob(Cap.NONE.withMebibytes(40_000L));
        var lab = Story.on(Story.site(node("small", 4, 1, "t"), node("large", 8, 1))
                .withPolicy(Policy.DEFAULT.withQos(List.of(Qos.NORMAL, small))));
        var first = lab.submit("-q small --mem=0");
        assertThat(lab.allocation(first).nodes()).containsExactly("small");

        var spare = lab.submit("-p spare -c8");
        lab.submit("-q small --mem=0");
        assertThat(lab.job(spare).run().eviction()).isNull();
    }

    @Test
    void aLongJobMayTakeWhatTheFirstInLineWillNotNeed() {
        var box = Story.on(BOX);
        var early = box.submit("--gpus=1 --time=10");
        box.submit("--gpus=3 --time=60");
        box.finish(early);
        box.submit("--gpus=2 --time=60");
        assertThat(box.job(box.submit("--gpus=1 --time=600")).state()).isEqualTo(JobState.RUNNING);
    }

    @Test
    void withNoTimeLimitsNothingBorrowsWhatTheFirstInLineNeeds() {
        var box = Story.on(BOX);
        var training = box.submit("--gpus=3");
        var big = box.submit("--gpus=4");
        var small = box.submit("--gpus=1 --time=1");
        var cpuOnly = box.submit("-c 4");

        assertThat(box.reason(big)).isEqualTo(new Reason.Shortage(List.of(new Reason.Lack("4 GPUs", "1"))));
        assertThat(box.reason(small)).isEqualTo(new Reason.Behind(big));
        assertThat(box.forecast()).isEmpty();

        box.finish(training);
        assertThat(box.running()).containsExactly(big, cpuOnly);
    }

    @Test
    void aJobInSeveralPartitionsTakesTheFirstWithRoom() {
        var lab = Story.on(node("a", 4, 1), node("b", 4, 1));
        lab.submit("-p first -c 4");
        assertThat(lab.job(lab.submit("-p first,spare")).partitions()).containsExactly("spare");
    }

    @Test
    void theNextJobsAreListedInTheOrderInWhichTheyAreTried() {
        var box = Story.on(BOX);
        box.submit("--gpus=4");
        var held = box.submit("--hold");
        var lowTier = box.submit("--gpus=4 -p spare");
        var either = box.submit("--gpus=4 -p all,spare --array=1-3");
        var unlike = box.submit("--gpus=3");
        var alike = box.submit("--gpus=4 -p all,spare");

        assertThat(box.next()).containsExactly(either, unlike, alike, lowTier, held);
    }

    @Test
    void aDeadlineLetsAJobIntoAGapThatAnOlderOneDoesNotFit() {
        var box = Story.on(BOX);
        var training = box.submit("--gpus=3 --time=60");
        box.submit("--gpus=4");
        box.submit("--gpus=1");
        var hurried = box.submit("--gpus=1 --deadline=now+30minutes");

        assertThat(box.running()).containsExactly(training, hurried);
    }

    @Test
    void pastBackfillsDepthOnlyAJobThatRanksHigherIsLookedAt() {
        var box = Story.on(BOX);
        var training = box.submit("--gpus=4 -t 60");
        box.submitAll("user", IntStream.rangeClosed(1, Turns.DEPTH + 2).mapToObj(minutes -> "--gpus=1 -t" + minutes));
        var farDown = box.submit("-t 1");
        var urgent = box.submit("-t 1 --nice=-1");

        assertThat(box.running()).containsExactly(training, urgent);
        assertThat(box.why(farDown)).isEqualTo("Priority");
    }

    @Test
    void niceAndTopReorderTheQueue() {
        var box = Story.on(BOX);
        box.submit("--gpus=4 -t 10");
        var nice = box.submit("--gpus=4 -t 10 --nice=100000");
        var plain = box.submit("--gpus=4 -t 10");
        var last = box.submit("--gpus=4 -t 10");
        box.change(changes -> changes.top(List.of(JobRef.of(last))));
        assertThat(box.forecast()).isEqualTo(Map.of(last, 10L, plain, 20L, nice, 30L));
    }

    @Test
    void whoeverHasUsedLessGoesFirst() {
        var box = Story.on(BOX);
        box.submitAs("heavy", "--gpus=4 -t 600");
        box.submitAs("heavy", "--gpus=4 -t 600");
        box.advance(60);
        var light = box.submitAs("light", "--gpus=4 -t 600");
        box.advance(540);
        assertThat(box.running()).containsExactly(light);
    }

    @Test
    void daysOfWaitingOutweighPastUse() {
        var box = Story.on(BOX);
        box.submitAs("heavy", "--gpus=4 -t 3-0");
        var patient = box.submitAs("heavy", "--gpus=4 -t 600");
        box.advance(3 * 24 * 60 - 1);
        box.submitAs("light", "--gpus=4 -t 600");

        box.advance(1);
        assertThat(box.running()).containsExactly(patient);
    }

    @Test
    void aQosJumpsTheQueueWithinItsLimits() {
        Qos devel = Qos.NORMAL
                .with()
                .name("devel")
                .priority(100)
                .maxTime(new TimeLimit(30))
                .maxSubmittedPerUser(2)
                .perUser(Cap.NONE.withGpus(2L))
                .build();
        var box = Story.on(Story.site(BOX).withPolicy(Policy.DEFAULT.withQos(List.of(Qos.NORMAL, devel))));
        var running = box.submit("--gpus=4");
        var plain = box.submit("--gpus=2");
        assertThatThrownBy(() -> box.submit("--gpus=3 -q devel"))
                .hasMessage("the job needs 3 GPUs, and QOS devel allows each user 2 GPUs at most");
        assertThatThrownBy(() -> box.submit("-t 31 -q devel")).hasMessageContaining("--time=30");
        var first = box.submit("--gpus=2 -q devel");
        var second = box.submit("--gpus=2 -q devel");
        assertThatThrownBy(() -> box.submit("-q devel")).hasMessageContaining("2 jobs in the queue");
        assertThatThrownBy(() -> box.change(changes -> changes.update(
                        JobRef.of(plain),
                        job -> job.request()
                                .withQueueing(job.request().queueing().withQos("devel")))))
                .hasMessageContaining("2 jobs in the queue");
        assertThat(box.reason(plain)).isEqualTo(new Reason.Behind(first));

        box.finish(running);
        assertThat(box.running()).containsExactly(plain, first);
        assertThat(box.why(second)).isEqualTo("QOSMaxGRESPerUser");
    }

    @Test
    void preemptionTakesTheYoungestThatItMustAfterTheirGrace() {
        var box = Story.on(BOX);
        var old = box.submit("-p spare --gpus=2");
        box.advance(1);
        var young = box.submit("-p spare --gpus=2 --signal=B:USR1@60");
        var harmless = box.submit("-p spare");
        var urgent = box.submit("--gpus=1");
        assertThat(box.signals()).containsExactly(new Control.Signal(10, Control.Signal.Recipients.BATCH_SHELL));
        assertThat(box.running()).containsExactly(old, young, harmless);

        box.advance(1);
        assertThat(box.running()).containsExactly(old, harmless, urgent);
        assertThat(box.earlierRuns()).extracting(Job::state).containsExactly(JobState.PREEMPTED);

        box.finish(urgent);
        assertThat(box.job(young)).returns(JobState.RUNNING, Job::state).returns(1, Job::restarts);
    }

    @Test
    void severalJobsPreemptAtOnceAndAVictimThatSavesAndExitsRunsAgain() {
        var box = Story.on(BOX);
        var saver = box.submit("-p spare --gpus=2");
        var once = box.submit("-p spare --gpus=2 --no-requeue");
        box.submit("--gpus=1 --array=1-4");
        box.finish(saver);
        box.advance(1);
        assertThat(box.running()).hasSize(4);
        assertThat(box.waiting()).containsExactly(saver);
        assertThat(box.job(once).state()).isEqualTo(JobState.PREEMPTED);
    }

    @Test
    void aReservationKeepsItsNodesForItsOwnJobs() {
        var box = Story.on(BOX);
        box.keep(upkeep -> upkeep.reserved(reservation("course", 60, 120, "box")));
        var before = box.submit("-t 60");
        var tooLong = box.submit("-t 61");
        var inside = box.submit("--reservation=course");
        assertThatThrownBy(() -> box.submitAs("other", "--reservation=course")).hasMessageContaining("for other users");
        assertThat(box.running()).containsExactly(before);
        assertThat(box.reason(tooLong)).isEqualTo(new Reason.NodesReserved("course"));
        assertThat(box.forecast()).isEqualTo(Map.of(inside, 60L, tooLong, 120L));

        box.advance(120);
        assertThat(box.job(inside).state()).isEqualTo(JobState.TIMEOUT);
        assertThat(box.running()).containsExactly(tooLong);
    }

    @Test
    void aJobEndsWithItsReservationEvenInItsFirstMinute() {
        var box = Story.on(BOX);
        box.keep(upkeep -> upkeep.reserved(reservation("brief", 0, 0, "box").withEnd(Story.BEGINNING.plusSeconds(5))));
        var job = box.submit("--reservation=brief");
        box.advance(1);
        assertThat(box.job(job))
                .returns(JobState.TIMEOUT, Job::state)
                .returns(Story.BEGINNING.plusSeconds(5), Job::ended);
    }

    @Test
    void aJobWhoseQosIsRemovedDoesNotRunWithoutItsLimits() {
        var box = Story.on(
                Story.site(BOX).withPolicy(Policy.DEFAULT.withQos(List.of(Qos.NORMAL, Qos.NORMAL.withName("old")))));
        var job = box.submit("-q old --begin=now+1minutes");
        box.replaceSite(Story.site(BOX));
        box.advance(1);
        assertThat(box.reason(job)).isEqualTo(new Reason.NoLongerFits());
    }

    @Test
    void aDrainedNodeKeepsItsJobsAndADownOneLosesThem() {
        var box = Story.on(BOX);
        var running = box.submit("");
        box.keep(upkeep -> upkeep.drained(List.of(drain("box", false))));
        var next = box.submit("");
        assertThat(box.running()).containsExactly(running);
        assertThat(box.why(next)).isEqualTo("ReqNodeNotAvail, UnavailableNodes:box");

        box.keep(upkeep -> upkeep.drained(List.of(drain("box", true))));
        assertThat(box.running()).isEmpty();
        box.keep(upkeep -> upkeep.resumed(List.of("box")));
        assertThat(box.running()).containsExactly(running, next);
    }

    @Test
    void aJobWaitsForItsBeginAndIsDroppedWhenItCannotMeetItsDeadline() {
        var box = Story.on(BOX);
        var later = box.submit("--begin=now+10minutes");
        var late = box.submit("--hold --deadline=now+30minutes -t 10");
        assertThat(box.why(later)).isEqualTo("BeginTime");
        box.advance(20);
        assertThat(box.startedAt(later)).isEqualTo(10);
        assertThat(box.job(late).state()).isEqualTo(JobState.DEADLINE);
    }

    static Reservation reservation(String name, int fromMinute, int untilMinute, String node) {
        return new Reservation(
                name,
                Story.BEGINNING.plus(Duration.ofMinutes(fromMinute)),
                Story.BEGINNING.plus(Duration.ofMinutes(untilMinute)),
                List.of(node),
                null,
                List.of("user"),
                List.of(),
                List.of());
    }

    static Upkeep.Drain drain(String node, boolean down) {
        return new Upkeep.Drain(node, down, "repair", new User("root", 0, "root", 0), Story.BEGINNING);
    }
}

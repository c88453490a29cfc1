package berth.schedule;

import static berth.schedule.Story.node;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.why.Explainer;
import berth.engine.Explanation;
import berth.engine.Snapshot;
import berth.model.Cap;
import berth.model.Device;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Node;
import berth.model.Outcome;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Reason;
import berth.model.Site;
import berth.model.Step;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** `berth why` on a clock that the test owns. */
class WhyStoriesTest {
    @Test
    void theTimeOfferedIsTheLongestThatFitsTheGapWithAMinuteToSpare() {
        Story box = Story.on(node("x", 8, 1, "a", "a"));
        JobId holder = box.submit("--gpus=1 --time=120");
        box.submit("--gpus=2 --time=60");
        JobId job = box.submit("--gpus=1 --time=600 --no-requeue");

        Explanation.Wait wait = why(box, job);

        assertThat(wait.holders()).extracting(Explanation.Holder::job).containsExactly(holder.toString());
        assertThat(minute(wait.start())).isEqualTo(180);
        assertThat(wait.changes().getFirst().command()).isEqualTo("scontrol update JobId=3 TimeLimit=1:55:00");
        assertThat(minute(wait.changes().getFirst().start())).isZero();
    }

    @Test
    void aJobIsNotSentToAnotherMakersGpus() {
        Node intel = node("y", 8, 1, "b");
        Story lab = Story.on(
                node("x", 8, 1, "a"),
                intel.withDevices(List.of(intel.devices().getFirst().withMaker(Device.Maker.INTEL))));
        lab.submit("--gres=gpu:a:1 --time=60");

        Explanation.Wait wait = why(lab, lab.submit("--gres=gpu:a:1 --time=60"));

        assertThat(wait.changes()).isEmpty();
        assertThat(wait.search()).isEqualTo(Explanation.Search.COMPLETE);
    }

    @Test
    void aQueueTooLongToPlayIsSaidToBe() {
        Story box = Story.on(node("x", 1, 1));
        box.submit("--array=1-900000 --time=10");

        Explanation.Case last = explain(box, box.submit("--time=10 --mem=8G"));

        assertThat(last.waiting().start()).isNull();
        assertThat(last.waiting().search()).isEqualTo(Explanation.Search.CUT_SHORT);
        assertThat(last.notes()).anyMatch(note -> note.contains("too far down the queue"));
    }

    @Test
    void aLimitNamesOnlyTheJobsThatFillIt() {
        Qos few = Qos.NORMAL.withName("few").withPerUser(Cap.NONE.withGpus(2L));
        Story box = Story.on(Story.site(node("x", 8, 1, "a", "a", "a", "a", "a"))
                .withPolicy(Policy.DEFAULT.withQos(List.of(Qos.NORMAL, few))));
        box.submit("--gpus=1 --time=10");
        box.submitAs("other", "--qos=few --gpus=1 --time=10");
        box.submit("--qos=few --time=10");
        JobId filler = box.submit("--qos=few --gpus=2 --time=30");

        Explanation.Case capped = explain(box, box.submit("--qos=few --gpus=1"));

        assertThat(capped.notes()).containsExactly("that limit already counts 2 GPUs");
        assertThat(capped.waiting().holders())
                .extracting(Explanation.Holder::job)
                .containsExactly(filler.toString());
        assertThat(minute(capped.waiting().start())).isEqualTo(30);
    }

    @Test
    void behindAJobWithNoLimitThereIsNoEstimate() {
        Story box = Story.on(node("x", 1, 1));
        box.submit("");

        Explanation.Case stuck = explain(box, box.submit(""));

        assertThat(stuck.waiting().start()).isNull();
        assertThat(stuck.notes()).singleElement().asString().contains("has no time limit");
    }

    @Test
    void aJobThatTheSiteCanNoLongerRunIsToldWhatStillFits() {
        Story box = Story.on(node("x", 8, 1, "a", "a", "a"));
        JobId first = box.submit("--gres=gpu:3");
        JobId job = box.submit("--gres=gpu:3");
        box.replaceSite(Story.site(node("x", 8, 1, "a", "a")));
        box.finish(first);

        Explanation.Case misfit = explain(box, job);

        assertThat(misfit.notes()).singleElement().asString().startsWith("today it would be refused");
        assertThat(misfit.waiting().changes())
                .extracting(Explanation.Change::words)
                .containsExactly("with --gres=gpu:2");
    }

    @Test
    void aReservationsJobIsToldWhenItBeginsAndThatItCouldDoWithout() {
        Story box = Story.on(node("x", 8, 1));
        box.keep(upkeep -> upkeep.reserved(SchedulerTest.reservation("course", 30, 90, "x")));

        Explanation.Case early = explain(box, box.submit("--reservation=course --time=20"));

        assertThat(early.notes())
                .containsExactly("the reservation course has x from 2030-01-01T00:30:00 to 2030-01-01T01:30:00");
        assertThat(early.waiting().changes())
                .extracting(Explanation.Change::words)
                .containsExactly("without --reservation");
    }

    @Test
    void aPreemptedJobIsToldWhyItWaitsAgain() {
        Story box = Story.on(node("x", 1, 1));
        JobId victim = box.submit("--partition=spare --time=60");
        box.submit("--time=60");
        box.advance(2);

        assertThat(explain(box, victim).notes())
                .contains("its run 1 was preempted at 2030-01-01T00:01:00, and it was requeued");
    }

    @Test
    void aJobThatTimedOutIsToldHowMuchMoreItMayAskFor() {
        Story box = Story.on(node("x", 2, 1));
        JobId brief = box.submit("--partition=first --time=10");
        JobId longest = box.submit("--partition=first");
        box.advance(60);

        assertThat(explain(box, brief).causes())
                .containsExactly(Explanation.Cause.of(
                        "time-limit",
                        "it reached its time limit of 00:10:00",
                        "ask for more with --time, up to 01:00:00"));
        assertThat(explain(box, longest).causes().getFirst().details())
                .singleElement()
                .asString()
                .contains("allow no more");
    }

    @Test
    void aJobInAPartitionThatIsDownIsOfferedAnother() {
        Site site = Story.site(node("x", 1, 1));
        Story box = Story.on(site.withPartitions(site.partitions().stream()
                .map(partition -> partition.withUp(!partition.name().equals("first")))
                .toList()));

        Explanation.Wait wait = why(box, box.submit("--partition=first --time=10"));

        assertThat(wait.reason()).isEqualTo(new Reason.PartitionDown("first"));
        assertThat(wait.start()).isNull();
        assertThat(wait.changes()).extracting(Explanation.Change::words).contains("with --partition=all");
    }

    @Test
    void aJobWhoseReservationHasEndedCanStartOnlyWithoutIt() {
        Story box = Story.on(node("x", 1, 1));
        box.keep(upkeep -> upkeep.reserved(SchedulerTest.reservation("course", 0, 30, "x")));
        box.submit("--reservation=course --time=30");
        JobId job = box.submit("--reservation=course --time=20");
        box.advance(40);

        Explanation.Wait wait = why(box, job);

        assertThat(wait.reason()).isEqualTo(new Reason.ReservationGone("course"));
        assertThat(wait.start()).isNull();
        assertThat(wait.changes()).extracting(Explanation.Change::words).containsExactly("without --reservation");
    }

    @Test
    void aJobThatMissedItsDeadlineIsToldSo() {
        Story box = Story.on(node("x", 1, 1));
        box.submit("--time=60");
        JobId late = box.submit("--deadline=now+30minutes --time=10");
        box.advance(25);

        assertThat(explain(box, late).causes())
                .extracting(Explanation.Cause::code)
                .containsExactly("deadline");
    }

    @Test
    void aJobThatWasNotLaunchedIsToldWhyAndHasNoOutputToRead() {
        String failure = "cannot open logs/out: No such file or directory";

        Explanation.Case failed = endedWith(Outcome.unrecorded(Outcome.Cause.NOT_LAUNCHED, Story.BEGINNING, failure));

        assertThat(failed.causes())
                .containsExactly(Explanation.Cause.of("not-launched", "its program could not be started", failure));
        assertThat(failed.run().log()).isNull();
    }

    @Test
    void exitCode126IsACommandThatCannotBeRun() {
        Explanation.Cause cause = endedWith(new Outcome(Outcome.Cause.EXITED, 126, 0, Story.BEGINNING, null, null))
                .causes()
                .getFirst();

        assertThat(cause.message()).contains("exit code 126", "cannot run");
        assertThat(cause.details()).singleElement().asString().contains("chmod +x");
    }

    private static Explanation.Case endedWith(Outcome outcome) {
        Story box = Story.on(node("x", 1, 1));
        JobId job = box.submit("");
        box.change(changes -> {
            changes.controller().put(box.job(job).stepEnded(Step.BATCH, outcome), changes.now());
            return List.of();
        });
        return explain(box, job);
    }

    static Explanation.Wait why(Story story, JobId job) {
        return explain(story, job).waiting();
    }

    static Explanation.Case explain(Story story, JobId job) {
        var snapshots = new ArrayList<Snapshot>();
        story.change(changes -> {
            Controller queue = changes.controller();
            Map<JobId, Reason> reasons = story.waiting().stream().collect(Collectors.toMap(id -> id, story::reason));
            snapshots.add(new Snapshot(
                    changes.now(),
                    queue.site(),
                    Stream.of(
                                    story.earlierRuns(),
                                    story.ended(job),
                                    queue.jobs().toList())
                            .flatMap(List::stream)
                            .toList(),
                    reasons,
                    queue.upkeep(),
                    queue.ledger(changes.now())));
            return List.of();
        });
        return new Explainer(snapshots.getFirst(), _ -> List.of(), ZoneOffset.UTC)
                .explain(JobRef.of(job))
                .cases()
                .getFirst();
    }

    static long minute(Explanation.Start start) {
        return Duration.between(Story.BEGINNING, start.time()).toMinutes();
    }
}

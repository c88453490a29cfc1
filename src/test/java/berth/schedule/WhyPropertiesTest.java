package berth.schedule;

import static berth.schedule.Story.node;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.why.Explainer;
import berth.engine.Explanation;
import berth.engine.Snapshot;
import berth.model.Cap;
import berth.model.Control;
import berth.model.Device;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Node;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Reason;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** What `berth why` promises comes true on the real controller, when its options are read as sbatch reads them. */
class WhyPropertiesTest {
    private static final Site LAB = Story.site(
                    node("x", 8, 1, "a", "a", "b"), node("y", 4, 2, "a", "a"), node("z", 2, 1))
            .withPolicy(Policy.DEFAULT
                    .withWeights(null)
                    .withQos(List.of(
                            Qos.NORMAL,
                            Qos.NORMAL
                                    .with()
                                    .name("short")
                                    .maxTime(new TimeLimit(20))
                                    .perUser(Cap.NONE.withGpus(2L))
                                    .build())));

    /** A job takes at most one of each list. */
    private static final List<List<String>> OPTIONS = List.of(
            List.of("--nodes=#"),
            List.of("--ntasks=#", "--ntasks-per-node=#"),
            List.of("--cpus-per-task=#", "--cpus-per-gpu=#"),
            List.of(
                    "--gpus=#",
                    "--gres=gpu:#",
                    "--gres=gpu:b:1",
                    "--gres=shard:#",
                    "--gpus-per-node=#",
                    "--gpus-per-task=#"),
            List.of("--mem=#0G", "--mem=0", "--mem-per-cpu=#G", "--mem-per-gpu=#G"),
            List.of("--exclusive", "--constraint=b", "--nodelist=y", "--nice=#00"),
            List.of("--partition=first", "--partition=spare", "--qos=short", "--array=1-#"));

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 120)
    void everyChangeStartsTheJobWhenItSaysAndSoonerThanBefore(@ForAll long seed) {
        Busy asked = busy(seed);
        Explanation.Wait wait = asked.why();
        long before = minute(wait.start());
        assertThat(asked.startOf(asked.job)).isEqualTo(before);
        for (Explanation.Change change : wait.changes()) {
            Busy lab = busy(seed);
            assertThat(lab.startOf(lab.make(change)))
                    .as("%s, %s", lab.options, change)
                    .isEqualTo(minute(change.start()))
                    .isLessThan(before);
        }
    }

    @Test
    void thoseStoriesCallForEveryKindOfChange() {
        List<Explanation.Change> changes = LongStream.range(0, 150)
                .boxed()
                .flatMap(seed -> busy(seed).why().changes().stream())
                .toList();
        assertThat(changes.stream()
                        .flatMap(change -> Stream.concat(change.options().stream(), change.dropped().stream()))
                        .map(WhyPropertiesTest::name))
                .contains(
                        "--time",
                        "--gres",
                        "--gpus",
                        "--cpus-per-task",
                        "--mem",
                        "--nodes",
                        "--partition",
                        "--qos",
                        "--constraint",
                        "--exclusive");
        assertThat(changes)
                .anyMatch(change -> change.command() == null)
                .anyMatch(change -> change.options().size() == 2);
    }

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

    /** A queue, and the last job in it, which waits. */
    private record Busy(Story story, JobId job, List<String> options) {
        Explanation.Wait why() {
            return WhyPropertiesTest.why(story, job);
        }

        /** Returns the job that then waits in its place. */
        JobId make(Explanation.Change change) {
            Set<String> replaced = Stream.concat(change.options().stream(), change.dropped().stream())
                    .map(WhyPropertiesTest::name)
                    .collect(Collectors.toSet());
            String line = Stream.concat(
                            options.stream().filter(option -> !replaced.contains(name(option))),
                            change.options().stream())
                    .collect(joining(" "));
            if (change.command() == null) {
                story.control(JobRef.of(job), new Control.Cancel());
                return story.submit(line);
            }
            story.change(changes -> changes.update(
                    JobRef.of(job), _ -> Asked.of(line, Story.BEGINNING).withArray(null)));
            return job;
        }

        long startOf(JobId id) {
            story.advance(24 * 60);
            JobId first = story.job(id).array() == null ? id : story.task(id, 1);
            return Stream.concat(
                            story.earlierRuns().stream().filter(run -> run.id().equals(first)),
                            Stream.of(story.job(first)))
                    .mapToLong(
                            run -> Duration.between(Story.BEGINNING, run.run().started())
                                    .toMinutes())
                    .min()
                    .orElseThrow();
        }
    }

    private static Busy busy(long seed) {
        var random = new Random(seed);
        Story story = Story.on(LAB);
        for (int waiting = 1 + random.nextInt(3); ; ) {
            List<String> options = Stream.concat(
                            OPTIONS.stream()
                                    .filter(_ -> random.nextInt(5) < 2)
                                    .map(some -> some.get(random.nextInt(some.size()))
                                            .replace("#", Integer.toString(1 + random.nextInt(3)))),
                            Stream.of("--time=" + (1 + random.nextInt(60))))
                    .toList();
            try {
                JobId job = story.submit(String.join(" ", options));
                boolean noneStarted = story.running().stream()
                        .noneMatch(other -> story.job(other).family().equals(job));
                if (noneStarted && story.waiting().size() >= waiting) {
                    return new Busy(story, job, options);
                }
            } catch (Problem refused) {
                // Another request will do.
            }
        }
    }

    private static Explanation.Wait why(Story story, JobId job) {
        return explain(story, job).waiting();
    }

    private static Explanation.Case explain(Story story, JobId job) {
        var snapshots = new ArrayList<Snapshot>();
        story.change(changes -> {
            Controller queue = changes.controller();
            Map<JobId, Reason> reasons = story.waiting().stream().collect(Collectors.toMap(id -> id, story::reason));
            snapshots.add(new Snapshot(
                    changes.now(),
                    queue.site(),
                    queue.jobs().toList(),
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

    private static long minute(Explanation.Start start) {
        return Duration.between(Story.BEGINNING, start.time()).toMinutes();
    }

    private static String name(String option) {
        return Text.split(option, '=').getFirst();
    }
}

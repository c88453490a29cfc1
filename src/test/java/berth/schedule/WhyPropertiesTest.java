package berth.schedule;

import static berth.schedule.Story.node;
import static berth.schedule.WhyStoriesTest.minute;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.Explanation;
import berth.model.Cap;
import berth.model.Control;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import java.time.Duration;
import java.util.List;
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

    @Property(seed = "1", shrinking = ShrinkingMode.OFF, tries = 80)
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

    /** A queue, and the last job in it, which waits. */
    private record Busy(Story story, JobId job, List<String> options) {
        Explanation.Wait why() {
            return WhyStoriesTest.why(story, job);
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

    private static String name(String option) {
        return Text.split(option, '=').getFirst();
    }
}

package berth.usage.verdict;

import static berth.usage.verdict.MadeUp.job;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Resources;
import berth.model.Text;
import berth.usage.JobUse;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RewriteTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --gres=gpu:a100:4                      | --gres=gpu:a100:1
            --gpus=4                               | --gpus=1
            --gpus-per-node=4                      | --gpus-per-node=1
            --ntasks=1 --gpus-per-task=4           | --ntasks=1 --gpus-per-task=1
            --ntasks=4 --gpus-per-task=1           | --ntasks=1 --gpus-per-task=1
            --nodes=2 --gres=gpu:2                 | --nodes=1 --gres=gpu:1
            --nodes=4 --gpus=4                     | --nodes=1 --gpus=1
            --gpus=4 --gpus-per-task=1             | --gpus=4 --gpus-per-task=1
            --gpus=4 --exclusive                   | --gpus=4 --exclusive
            """)
    void fewerGpusAreWrittenAsTheJobWroteThem(String before, String after) {
        assertThat(mended(
                        before, job -> job.gpu(95, 30).unusedGpus(3).cores(0.4).memory(0.1)))
                .isEqualTo(after);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --gpus=4 --cpus-per-task=8 --mem=64G         | --gpus=1 --cpus-per-task=8 --mem=30G
            --gpus=4 --cpus-per-task=8 --mem-per-gpu=10G | --gpus=1 --cpus-per-task=8 --mem-per-gpu=30G
            --gpus=4 --cpus-per-gpu=2 --mem-per-cpu=4G   | --gpus=1 --cpus-per-gpu=8 --mem-per-cpu=4G
            --gpus=4 --cpus-per-task=32 --mem-per-cpu=1G | --gpus=1 --cpus-per-task=9 --mem-per-cpu=4G
            """)
    void whatFollowsTheGpusIsKept(String before, String after) {
        assertThat(mended(before, job -> job.gpu(95, 30).unusedGpus(3).cores(7).memory(24)))
                .isEqualTo(after);
    }

    @Test
    void optionsThatNeedAGpuGoWithTheLastOne() {
        assertThat(mended(
                        "--gpus=1 --cpus-per-gpu=4 --mem-per-gpu=8G",
                        job -> job.unusedGpus(1).cores(4).memory(6)))
                .isEqualTo("--cpus-per-task=4 --mem=8G");
    }

    /** A job that makes every change must be accepted, must have room for what it used, and is not told to undo them. */
    @Test
    void theChangesWorkTogether() {
        var random = new Random(7);
        int changed = 0;
        for (int round = 0; round < 600; round++) {
            int gpus = 1 + random.nextInt(4);
            String before = String.join(
                    " ",
                    pick(random, "--gpus=", "--gres=gpu:", "--gpus-per-node=", "--ntasks=1 --gpus-per-task=") + gpus,
                    pick(random, "", "--cpus-per-task=16", "--cpus-per-task=2", "--cpus-per-gpu=4", "--mincpus=12"),
                    pick(random, "", "--mem=64G", "--mem-per-cpu=4G", "--mem-per-gpu=12G"));
            int used = random.nextInt(gpus + 1);
            double load = random.nextBoolean() ? 10 : 90;
            double cores = job(before).use().grant().cpus() * random.nextDouble();
            double gigabytes = job(before).use().grant().memory().mebibytes() / 1024.0 * random.nextDouble();
            String after = mended(before, job -> {
                IntStream.range(0, used).forEach(_ -> job.gpu(load, 3));
                return job.unusedGpus(gpus - used)
                        .cores(cores)
                        .memory(gigabytes)
                        .shardsPerGpu(8)
                        .lasting(30);
            });
            JobUse again = job(after).use();
            Resources asked = again.request().resources();
            String story = "%s, using %d GPUs, %.1f CPUs and %.1f GB, became %s"
                    .formatted(before, used, cores, gigabytes, after);
            assertThat(asked.shards() == null ? asked.gpusOn(1) : 1).as(story).isEqualTo(used);
            assertThat((double) again.grant().cpus()).as(story).isBetween(cores, 32.0);
            assertThat(again.grant().memory().mebibytes() / 1024.0).as(story).isGreaterThanOrEqualTo(gigabytes);
            changed += Text.words(after, ' ').equals(Text.words(before, ' ')) ? 0 : 1;
        }
        assertThat(changed).isGreaterThan(400);
    }

    private static String pick(Random random, String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private static String mended(String options, UnaryOperator<MadeUp> work) {
        var words = new ArrayList<>(Text.words(options, ' '));
        for (Verdict verdict : Verdicts.on(work.apply(job(options)).use())) {
            for (Change change : verdict.changes()) {
                if (change.from() == null) {
                    words.add(change.to());
                } else {
                    assertThat(words)
                            .as("the options that %s changes", verdict.code())
                            .contains(change.from());
                    words.set(words.indexOf(change.from()), change.to());
                }
            }
        }
        return words.stream().filter(Objects::nonNull).collect(joining(" "));
    }
}

package berth.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeded requests, put to berth and to a live Slurm on the idle mixed site. {@code $SEED} and {@code $REQUESTS} choose others. */
class RandomRequestsTest {
    private static final long SEED = Long.parseLong(System.getenv().getOrDefault("SEED", "2205"));
    private static final int COUNT = Integer.parseInt(System.getenv().getOrDefault("REQUESTS", "200"));

    /** Each line gives one option at most, so that few requests fail before they reach the scheduler. */
    private static final List<String> CHOICES = List.of(
            "-N1 -N2 -N3",
            "-n1 -n2 -n3 -n4 -n8 -n30 -n50 --ntasks-per-node=1 --ntasks-per-node=3 --ntasks-per-node=20",
            "-c2 -c4 -c10 -c30",
            "--gpus=1 --gpus=3 --gpus=6 --gpus=a100:2 --gres=gpu --gres=gpu:2 --gres=gpu:5 --gres=gpu:v100:1 --gpus-per-node=4 --gpus-per-task=1 --gpus-per-task=2",
            "--mem=1G --mem=200G --mem=450G --mem-per-cpu=500 --mem-per-cpu=4G --mem-per-gpu=10G",
            "-Cv100 -Ca100|k80 -Cxelink2&gen5_fabric -Cnonesuch -xc7-1 -xgpu01 -Annn -qdevel --exclusive");

    /** An allocation is the same as far as the job can tell if it has the same amounts. */
    private static final String PROBE = """
            set -f
            while read -r options; do
              if sbatch --test-only $options --wrap true &>/dev/null && timeout 20 salloc --immediate=2 --no-shell $options &>/dev/null; then
                echo "$options: $(squeue -h -O tres-alloc:100 | xargs)"
                scancel --user=root; await '[[ -z $(squeue -h) ]]'
              else
                echo "$options: refused"
              fi </dev/null
            done <requests
            """;

    @Test
    void bothAcceptTheSameAndGrantTheSame() {
        var random = new Random(SEED);
        String requests = Stream.generate(() -> request(random)).limit(COUNT).collect(joining("\n", "", "\n"));
        List<String> slurms = answers(Lab.onSlurm(), requests);
        assertThat(slurms).filteredOn(answer -> answer.contains("gres/gpu")).hasSizeGreaterThan(COUNT / 10);
        assertThat(slurms).filteredOn(answer -> answer.endsWith("refused")).hasSizeGreaterThan(COUNT / 10);
        List<String> berths = answers(Lab.onMixed(), requests);
        assertThat(IntStream.range(0, COUNT)
                        .filter(i -> !slurms.get(i).equals(berths.get(i)))
                        .mapToObj(i -> "\nSlurm " + slurms.get(i) + "\nberth " + berths.get(i)))
                .isEmpty();
    }

    private static String request(Random random) {
        String options = CHOICES.stream()
                .filter(_ -> random.nextInt(5) < 2)
                .map(line -> pick(line, random))
                .collect(joining(" "));
        // Among unlike nodes either may take another, and a whole one then differs in size.
        return "-p "
                + pick(
                        options.contains("--exclusive")
                                ? "normal accel gpu-pvc"
                                : "normal accel accel gpu gpu_requeue pvc gpu-pvc gaudi2",
                        random)
                + " " + options;
    }

    private static String pick(String words, Random random) {
        List<String> choices = Text.words(words, ' ');
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> answers(Lab closed, String requests) {
        try (Lab lab = closed.open()) {
            lab.write("requests", requests);
            return lab.runFor(Duration.ofSeconds(120 + 2L * COUNT), PROBE)
                    .out()
                    .lines()
                    .toList();
        }
    }
}

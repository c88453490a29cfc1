package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.embedded.store.Past;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ManyJobsTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void sacctListsItAllUntilRetentionTakesItAndNoIdComesBack() {
        // A job a day, the last of them a day and a half ago.
        Past.fill(lab, 1000, Instant.now().minus(Duration.ofHours(36)), Duration.ofDays(1));
        String listed = "sacct -a -S 2000-01-01 -nXP -o JobID";
        String count = "[[ $(" + listed + " | wc -l) == %d ]]";
        assertThat(lab.out(listed).lines().map(Integer::valueOf))
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, 1000).boxed().toList());

        lab.out("printf '[history]\\nmost_jobs = 600\\n' >>$BERTH_ON; scontrol reconfigure; await '%s'"
                .formatted(count.formatted(600)));
        assertThat(lab.out(listed)).startsWith("401\n");
        assertThat(lab.out("berth report --since 2000-01-01 2>&1")).contains("have been deleted");

        lab.out("echo 'job_days = 1' >>$BERTH_ON; scontrol reconfigure; await '%s'".formatted(count.formatted(0)));
        assertThat(lab.out("crash; sbatch --parsable -H --wrap true")).isEqualTo("1001\n");
    }

    @Test
    void aCancelOfManyJobsStartsNoneOfThemBetweenItsSlices() {
        assertThat(lab.out("""
                sbatch -Q --gpus=4 --wrap "$hold"; running 1
                for id in {2..300}; do
                  if ((id % 2)); then sbatch -Q -d afterany:$((id - 1)) --wrap true; else sbatch -Q --gpus=1 --wrap true; fi
                done
                scancel --me; ended 1
                sacct -nXP -j $(seq -s, 300) -o NodeList | uniq -c | xargs
                """)).isEqualTo("1 box 299 None assigned\n");
    }
}

package berth.advice.check.site;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Subject;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The rules against the engine's own admission, over requests drawn at random. */
class AgreementTest {
    private static final List<List<String>> CHOICES = List.of(
            List.of(
                    "-p accel",
                    "-p accel",
                    "-p scavenge",
                    "-p habana",
                    "-p normal",
                    "-p acel",
                    "-p booster",
                    "-p normal,accel",
                    "-p accel,habana",
                    "-p x,scavenge"),
            List.of(
                    "--gres=gpu:1",
                    "--gres=gpu:3",
                    "--gres=gpu:6",
                    "--gres=gpu:a100:2",
                    "--gres=gpu:h100:8",
                    "-G 5",
                    "-G 40",
                    "--gpus-per-node=4",
                    "--gpus-per-task=2",
                    "--gres=shard:1"),
            List.of("-N 1", "-N 2", "-N 3", "-N 9", "-N 2-8"),
            List.of(
                    "-n 1",
                    "-n 4",
                    "-n 48",
                    "-n 500",
                    "--ntasks-per-node=4",
                    "--ntasks-per-node=70",
                    "--ntasks-per-gpu=2"),
            List.of("-c 4", "-c 16", "-c 100", "--cpus-per-gpu=8", "--mincpus=40"),
            List.of("--mem=8G", "--mem=300G", "--mem=2T", "--mem=0", "--mem-per-cpu=20G", "--mem-per-gpu=80G"),
            List.of("-t 30", "-t 12:00:00", "-t 5-0", "-t UNLIMITED", "-t 9-0 --time-min=60"),
            List.of(
                    "-A course",
                    "-A phisics",
                    "-A staff",
                    "--qos=devel",
                    "--qos=cards",
                    "--qos=turbo",
                    "-A course --qos=devel",
                    "-A x --qos=y"),
            List.of(
                    "-C ib",
                    "-C nvlink",
                    "-C 'ib|volta'",
                    "-C h100",
                    "--tmp=1T",
                    "--sockets-per-node=4",
                    "--exclusive",
                    "--hint=nomultithread"),
            List.of(
                    "-w gpu1",
                    "-w gpu[1-2]",
                    "-w far[1-2]",
                    "-x far1,gpu2",
                    "-w far1 -x far2",
                    "-x gpu[1-4]",
                    "--reservation=workshop",
                    "--reservation=gone"),
            List.of("-a 1-5", "-a 0-50%2", "-a 900-2000"));

    @Test
    void aRequestGetsAnErrorExactlyWhenItIsRefusedAndItsCorrectionsAreAdmitted() {
        var random = new Random(20_300_107);
        int admitted = 0;
        int corrected = 0;
        int uncorrected = 0;
        var codes = new HashSet<String>();
        for (int round = 0; round < 1000; round++) {
            double density = 0.15 + random.nextDouble() / 2;
            String[] options = CHOICES.stream()
                    .filter(_ -> random.nextDouble() < density)
                    .map(choices -> choices.get(random.nextInt(choices.size())))
                    .toArray(String[]::new);
            Subject subject = Campus.script(options).subject();
            if (!subject.clashes().isEmpty()) {
                continue;
            }
            List<Finding> errors = SiteRules.ALL.stream()
                    .flatMap(rule -> rule.check(subject))
                    .filter(Finding::isError)
                    .toList();
            errors.forEach(error -> codes.add(error.code()));
            assertThat(errors.isEmpty()).as("no error for %s", subject.text()).isEqualTo(Campus.admits(subject));
            if (errors.isEmpty()) {
                admitted++;
            } else if (errors.stream().allMatch(error -> error.fix() != null)) {
                corrected++;
                String fixed = together(errors).appliedTo(subject.text());
                assertThat(Campus.admits(subject.withText(fixed)))
                        .as("%s corrected to %s", subject.text(), fixed)
                        .isTrue();
            } else {
                uncorrected++;
            }
        }
        assertThat(admitted).isGreaterThan(80);
        assertThat(uncorrected).isLessThan(corrected / 50);
        assertThat(codes)
                .containsExactlyInAnyOrderElementsOf(SiteRules.ALL.stream()
                        .filter(SiteRule.class::isInstance)
                        .map(Rule::code)
                        .toList());
    }

    private static Fix together(List<Finding> errors) {
        return new Fix(
                errors.stream()
                        .flatMap(error -> requireNonNull(error.fix()).edits().stream())
                        .distinct()
                        .toList(),
                false);
    }
}

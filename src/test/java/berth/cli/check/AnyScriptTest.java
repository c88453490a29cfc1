package berth.cli.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.advice.check.Checker;
import berth.advice.check.Draft;
import berth.advice.check.Examination;
import berth.advice.check.Subject;
import berth.model.Site;
import berth.site.SiteFile;
import berth.view.check.CheckJson;
import berth.view.check.Excerpt;
import berth.view.check.FindingText;
import berth.view.text.Screen;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Scripts are put together at random from pieces that mean something to some rule. */
class AnyScriptTest {
    private static final int SCRIPTS = 1_000;
    private static final Site SITE = SiteFile.read(Lab.PROJECT.resolve("examples/mixed.toml"));

    private static final List<String> STARTS = List.of(
            "#SBATCH ",
            "#SBATCH ",
            "#SBATCH ",
            "#SBATCH ",
            "#SBATCH",
            "# SBATCH ",
            "#SBTACH ",
            " #SBATCH ",
            "SBATCH ",
            "#SLURM ",
            "#PBS ",
            "\u200B#SBATCH ",
            "\u00A0",
            "#!/bin/sh ",
            "# berth: ignore ",
            "",
            "srun ",
            "mkdir -p ",
            "cat <<E\n",
            "torchrun ",
            "export A=");

    private static final List<String> WORDS = List.of(
            "-N2",
            "-n 1",
            "--ntasks-per-node=2",
            "--mem=8",
            "--mem-per-cpu=1.5G",
            "--mem-per-gpu=1G",
            "--time=2h",
            "-t 5",
            "--time=",
            "-G 9",
            "--gres=gpu:v100:1",
            "--gpus-per-task=1",
            "--gpus-per-node=2",
            "-p gpu",
            "-p",
            "-C a|b",
            "-a 1-3",
            "-o a",
            "-o ~/a",
            "-e $USER",
            "-J",
            "--jobname=a",
            "-Hs",
            "-output=a",
            "--x11",
            "--reboot",
            "--image",
            "--requeue",
            "--no-requeue",
            "-D /gone",
            "--signal=USR1@9",
            "--export=NONE",
            "hetjob",
            "\u2013-nodes=1",
            "\u2013N",
            "\u201Ca",
            "b\u201D",
            "GB",
            "time=5",
            "memory-unit",
            "--",
            "-",
            "=",
            "'",
            "\"",
            "\\",
            "#",
            "#SBATCH",
            "$(a b)",
            "`",
            "\t",
            "\r",
            "\033[2J",
            "\uDCFF",
            "\uD83D\uDE00",
            "\u65E5",
            "\u202E",
            "E");

    @Test
    void nothingThrowsAndASecondFixChangesNothing() {
        var random = new Random(20_300_107);
        int repaired = 0;
        for (int i = 0; i < SCRIPTS; i++) {
            Draft draft = Draft.exactly(script(random));
            Subject subject = (i % 2 == 0 ? draft.on(SITE) : draft).subject();
            try {
                repaired += holds(subject) ? 1 : 0;
            } catch (RuntimeException | AssertionError failure) {
                throw new AssertionError(
                        subject.text().lines().map(Excerpt::visible).collect(joining("\n", "of this script:\n", "\n")),
                        failure);
            }
        }
        assertThat(repaired).isGreaterThan(SCRIPTS / 10);
    }

    @Test
    void aLargeScriptGetsAShortAnswer() {

        for (String piece : List.of(
                "\n",
                "\r\n",
                "a",
                "#",
                "'",
                "# SBATCH -t 5\n",
                "\u00A0\n",
                "# berth: ignore a,",
                "\\\n",
                "-t 5 ",
                "true\n#SBATCH -t 5\n")) {
            String text = "#!/bin/bash\n#SBATCH " + piece.repeat(120_000 / piece.length());
            Subject subject = Draft.exactly(text).subject();
            var examined = new Examination(subject, Checker.check(subject), Optional.empty());
            assertThat(FindingText.all(examined, Screen.PLAIN).length())
                    .as(Excerpt.visible(piece))
                    .isLessThan(100_000);
        }
    }

    /** Returns whether there was anything to correct. */
    private static boolean holds(Subject subject) {
        var examined = new Examination(subject, Checker.check(subject), Optional.empty());
        assertThat(FindingText.all(examined, Screen.PLAIN.withWidth(60)))
                .doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
        assertThat(CheckJson.of(examined, List.of()).findings()).hasSameSizeAs(examined.findings());

        Checker.Repair repair = Checker.repair(subject);
        assertThat(Checker.repair(repair.subject()).steps()).isEmpty();
        return !repair.steps().isEmpty();
    }

    private static String script(Random random) {
        var text = new StringBuilder(pick(
                random,
                List.of(
                        "#!/bin/bash\n",
                        "#!/bin/bash\n",
                        "#!/bin/bash\n",
                        "#!/bin/bash\n",
                        "\uFEFF#!/bin/sh\n",
                        "#!",
                        "")));
        for (int line = random.nextInt(7); line > 0; line--) {
            text.append(pick(random, STARTS));
            for (int word = random.nextInt(4); word > 0; word--) {
                text.append(pick(random, WORDS)).append(random.nextInt(8) == 0 ? "" : " ");
            }
            text.append(random.nextInt(30) == 0 ? pick(random, List.of("", "\r\n")) : "\n");
        }
        return text.toString();
    }

    private static String pick(Random random, List<String> pieces) {
        return pieces.get(random.nextInt(pieces.size()));
    }
}

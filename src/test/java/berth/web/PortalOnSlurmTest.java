package berth.web;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real Slurm, behind an squeue that counts its calls and can forget every job. */
class PortalOnSlurmTest {
    private static final String SQUEUE = """
            mkdir bin; cat >bin/squeue <<END; chmod +x bin/squeue; export PATH=$PWD/bin:$PATH
            #!/bin/sh
            echo >>$PWD/calls; [ -e $PWD/forgotten ] || exec /usr/bin/squeue "\\$@"
            END
            """;

    /** The queue's three for the overview and the list, and the job's own for its page, its report and its recipe. */
    private static final int QUESTIONS = 6;

    @RegisterExtension
    final Lab lab = Lab.onSlurm().asUser().sharing();

    @Test
    void aJobThatSbatchSentIsShownFromTheAccountsAndNoTabHurriesSlurm() {
        lab.write("plain.sh", "#!/bin/sh\n#SBATCH -o %x-%j.log\necho \"<$1>\"\n");
        String id = lab.out(
                        "id=$(sbatch --parsable -J bygone -t 7 plain.sh word); accounted $id; touch forgotten; echo $id")
                .strip();
        Instant began = Instant.now();
        try (var portal = new RunningPortal(lab, SQUEUE)) {
            assertThat(portal.await("/jobs?find=bygone", id)).contains("Completed", "last 30 days");
            assertThat(portal.await("/jobs/" + id, "bygone-" + id + ".log")).contains("berth did not send the job");
            assertThat(portal.get("/jobs/" + id + "/log").body()).contains("&lt;word&gt;");
            String editor = portal.post("/jobs/" + id + "/again", Map.of())
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            assertThat(portal.await(editor, "New job"))
                    .contains("#SBATCH --job-name=bygone\n", "#SBATCH --time=7\n", "\nword\n</textarea>");

            for (int round = 0; round < 8; round++) {
                portal.await("/", "c7-1");
                portal.await("/jobs?sort=name&page=" + (round + 1), "Jobs");
                portal.await("/jobs/" + id, "bygone");
            }
            long calls = lab.out("cat calls").length();
            assertThat(calls)
                    .isBetween(
                            1L,
                            QUESTIONS
                                    * (1
                                            + Duration.between(began, Instant.now())
                                                            .toSeconds()
                                                    / 10));
        }
    }

    @Test
    void pagesSayThatTheControllerIsDownAndComeBackWithIt() {
        String down = """
                mkdir bin; touch down; export PATH=$PWD/bin:$PATH
                for name in squeue sinfo scontrol; do cat >bin/$name <<END; chmod +x bin/$name; done
                #!/bin/sh
                [ -e $PWD/down ] || exec /usr/bin/$name "\\$@"
                echo Unable to contact slurm controller >&2; exit 1
                END
                """;
        try (var portal = new RunningPortal(lab, down);
                var tab = new Tab(portal)) {
            assertThat(portal.get("/new").body()).contains("has not told its partitions");
            assertThat(tab.awaitText("main", "does not answer")).doesNotContain("Go to the overview");
            lab.out("rm down");
            tab.awaitText("#nodes", "c7-1");
        }
    }

    @Test
    void aNodesCardNamesItsJobsThoughItIsNotKnownWhichHasWhichGpu() {
        lab.out("""
                for name in first second; do sbatch -Q -p accel -w c7-1 --gres=gpu:1 -J $name -t 5 --wrap 'sleep 300'; done
                await '[ $(ours -t R | wc -l) = 2 ]'""");
        try (var portal = new RunningPortal(lab)) {
            assertThat(portal.get("/?find=c7-1").body()).contains("<bdi>first</bdi>", "<bdi>second</bdi>");
        }
    }
}

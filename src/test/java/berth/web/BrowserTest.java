package berth.web;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What a user does in real Chromium. Whoever wrote the job's name, script and output meant harm. */
class BrowserTest {
    private static final String HOSTILE = "</textarea></pre><img/src=x/onerror=document.title=1>";
    private static final String PLOTTED = "figure.percent path.line[d^=M]";

    @Test
    void aJobIsSubmittedWatchedAndCancelledOnBerthsQueue() {
        try (Lab lab = Lab.onThisMachine().open()) {
            StandInGpus.install(lab, 1);
            try (var portal = new RunningPortal(lab);
                    var tab = new Tab(portal)) {
                tab.awaitText(".gpus", "A100");
                tab.press("nav", "New job");
                submitWatchAndCancel(lab, tab);
                theListFollowsItsFilterAndFitsAPhone(tab);
            }
        }
    }

    @Test
    void aJobIsSubmittedWatchedAndCancelledOnRealSlurm() {
        try (Lab lab = Lab.onSlurm().asUser().sharing().open()) {
            StandInGpus.installForUser(lab, 4);
            try (var portal = new RunningPortal(lab);
                    var tab = new Tab(portal)) {
                tab.awaitText("#nodes", "c7-1");
                tab.press("nav", "New job");
                tab.click("[data-field=partition] [value=accel]");
                tab.awaitText("#script", "--partition=accel");
                submitWatchAndCancel(lab, tab);
            }
        }
    }

    private static void submitWatchAndCancel(Lab lab, Tab tab) {
        for (int gpu = 0; gpu < 4 && Files.exists(lab.home().resolve("gpus/" + gpu)); gpu++) {
            StandInGpus.set(lab, gpu + "/utilisation", 90);
        }
        tab.type("[data-field=job-name]", Keys.chord(Keys.CONTROL, "a"), HOSTILE);
        tab.awaitText("#script", "--job-name=\"" + HOSTILE);
        tab.type("#script", Keys.chord(Keys.CONTROL, Keys.HOME), Keys.END, "\n#SBATCH --tme=9");
        assertThat(tab.awaitText(".findings", "--tme")).contains("ERROR");
        tab.press("nav", "Usage");
        tab.awaitText("h1", "Usage");
        tab.press("nav", "New job");
        tab.awaitText(".findings", "--tme");
        tab.click("#queue");
        tab.awaitText("#refusal", "was not queued");
        assertThat(tab.count("#refusal:focus")).isOne();
        tab.press("#check[aria-busy=false]", "Correct it");
        tab.awaitText("#script", "--time=9");
        tab.type(
                "#script",
                Keys.chord(Keys.CONTROL, Keys.END),
                "echo '" + HOSTILE + "'; until [ -e go ]; do sleep 1; done; echo later; sleep 600");
        tab.awaitText("#check[aria-busy=false] .outlook", "Would start");
        tab.type("#script", Keys.chord(Keys.CONTROL, Keys.ENTER));

        tab.awaitText("#log", HOSTILE);
        assertThat(tab.text("h1")).endsWith(HOSTILE);
        assertThat(tab.text("#script")).contains("echo '" + HOSTILE + "'");
        lab.write("go", "");
        assertThat(tab.awaitText("#log", "later")).containsOnlyOnce(HOSTILE);
        tab.await("a plot of the GPU", () -> tab.count(PLOTTED) > 0);
        tab.awaitText("figure.percent figcaption", "peak 90%");

        tab.press("#head", "Cancel");
        assertThat(tab.awaitText("#confirm[open]", "Cancel job")).contains(HOSTILE);
        tab.press("#confirm", "Cancel the job");
        tab.awaitText("#head .badge", "Cancelled");
        tab.await("the notice to have the keyboard", () -> tab.count(".notices:focus") == 1);
        assertThat(tab.count("main img")).isZero();
        assertThat(lab.out("ours")).isEmpty();
    }

    private static void theListFollowsItsFilterAndFitsAPhone(Tab tab) {
        tab.press("nav", "Jobs");
        tab.awaitText("#jobs", HOSTILE);
        tab.type("body", "/");
        tab.driver().switchTo().activeElement().sendKeys("nothing");
        tab.awaitText("#jobs", "No job matches");
        assertThat(tab.driver().getCurrentUrl()).endsWith("/jobs?find=nothing");
        tab.resize(360, 700);
        for (String page : List.of("/", "/jobs", "/jobs/1", "/new?from=1", "/usage")) {
            tab.go(page);
            assertThat(tab.count("main img")).as(page).isZero();
            assertThat(tab.run("return document.documentElement.scrollWidth <= innerWidth"))
                    .as(page)
                    .isEqualTo(true);
        }
    }
}

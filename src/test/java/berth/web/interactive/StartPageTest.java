package berth.web.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.web.RunningPortal;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What goes wrong before there is anything to show. */
class StartPageTest {
    private static final String HEADER = "#!/bin/bash\n#SBATCH --time=5\n";

    @Test
    void whatCannotStartSaysWhy() {
        try (Lab lab = Lab.onBox().open()) {
            Visitor.needPrograms(lab);
            String withoutJupyter =
                    "mkdir bin; ln -s /usr/bin/* $(type -P berth) bin; rm -f bin/jupyter-lab; PATH=$PWD/bin";
            try (var portal = new RunningPortal(lab, withoutJupyter)) {
                assertThat(portal.get("/interactive").body())
                        .containsOnlyOnce("is not installed")
                        .contains("pip install jupyterlab");
                assertThat(lab.run("PATH=$PWD/bin berth doctor").out()).contains("JupyterLab is not installed");
                assertThat(start(portal, HEADER).headers().firstValue("Location"))
                        .hasValue("/interactive/1");
                assertThat(portal.await("/interactive/1", "It did not end well"))
                        .contains("on box, JupyterLab is not installed; install it with");
                assertThat(portal.get("/interactive/1/notebook").body()).contains("job 1 has ended");

                assertThat(start(portal, "#!/bin/bash\n").body()).contains("needs a time limit");
                assertThat(portal.post("/interactive/new/terminal/check", Map.of("script", "#!/bin/bash\n"))
                                .body())
                        .contains("needs a time limit");
                assertThat(start(portal, HEADER + "#SBATCH -t 0\n").body()).contains("needs a time limit");
                assertThat(start(portal, HEADER + "#SBATCH -a 1-9\n").body()).contains("its own --array");
                assertThat(start(portal, HEADER + "#SBATCH --gpus=9\n").body()).contains("was not queued");
                assertThat(start(portal, "#!/usr/bin/python3\n#SBATCH -t 5\n").body())
                        .contains("is for bash");

                String elsewhere = "echo 'berth: ready on elsewhere.invalid in /tmp/berth-interactive.x'; sleep 600\n";
                start(portal, HEADER + elsewhere);
                portal.await("/interactive/2", "elsewhere.invalid");
                assertThat(portal.get("/jobs/2").body()).contains("href=\"/interactive/2\">Open");
                assertThat(portal.post("/interactive/2/reach", Map.of()).body()).contains("job 2 is not ready");
                portal.post("/interactive/new/desktop", Map.of("script", HEADER + "BERTH_DESKTOP=absent\n"));
                assertThat(portal.await("/interactive/3", "It did not end well"))
                        .contains("absent: not found")
                        .doesNotContain("TigerVNC");
                assertThat(portal.get("/libraries/xterm/..%2F..%2Fjvm.options").statusCode())
                        .isIn(400, 404);
            }
        }
    }

    private static HttpResponse<String> start(RunningPortal portal, String script) {
        return portal.post("/interactive/new/jupyterlab", Map.of("script", script));
    }
}

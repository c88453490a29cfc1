package berth.web.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import berth.web.RunningPortal;
import berth.web.Tab;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Real tmux, JupyterLab and TigerVNC in real jobs, seen through real Chromium. */
class InteractiveTest {
    private static final String WHERE = "echo \"job $SLURM_JOB_ID on $(uname -n)\"";
    private static final String ON_A_GPU_NODE = "#SBATCH --partition=accel --nodelist=c7-2\n";

    /** No more than two run at a time, since each takes one of this machine's cores. */
    @Test
    void allThreeRunOnASharedServiceAndNoOtherUserReachesThem() {
        try (var server = new SharedLab()) {
            Visitor.needPrograms(server.open().start("").root());
            var bob = new Neighbour(server);
            String terminal;
            try (var portal = adasPortal(server);
                    var tab = new Tab(portal)) {
                var ada = new Visitor(tab);
                terminal = ada.start(SessionKind.TERMINAL, "");
                ada.paste("word=é; ");
                ada.run("kept=$((6 * 7)); echo \"$(id -un) has $kept, $word\"", "ada has 42, é");
                bob.cannotConnectTo(terminal);

                String notebook = ada.start(SessionKind.JUPYTERLAB, Visitor.notebookSetUp());
                URI origin = ada.runCell("6 * 7000", "42000");
                assertThat(origin.getHost()).isNotEqualTo(portal.address().getHost());
                assertThat(origin.getPort())
                        .as("one tunnel carries both")
                        .isEqualTo(portal.address().getPort());
                bob.cannotConnectTo(notebook);
                bob.cannotHearTheKernelOf(notebook);
                assertThat(server.out("ada", "cat berth-jupyterlab-*.out")).contains("referer=http://localhost/");
                bob.seesNoneOf(origin.getHost(), portal.address().getHost(), portal.token());
                theNotebooksOriginHasItsOwnToken(server.root(), origin, portal);
                ada.end(notebook);

                String desktop = ada.start(SessionKind.DESKTOP, Visitor.DESKTOP_SET_UP);
                ada.seeAndTypeOnTheDesktop();
                bob.cannotConnectTo(desktop);
                bob.cannotOpenTheDisplayOf(desktop);
                ada.end(desktop);
            }
            try (var portal = adasPortal(server);
                    var tab = new Tab(portal)) {
                var ada = new Visitor(tab);
                anothersJobIsNotOffered(server, portal);
                ada.open(terminal);
                tab.awaitText(Visitor.SCREEN, "ada has 42");
                theTerminalScrollsAndFollowsTheWindow(ada);
                tab.type(".xterm-helper-textarea", "exit", Keys.ENTER);
                tab.awaitText("#head .badge", "Completed");
            }
            server.out("ada", """
                    ended 1,2,3
                    for folder in $(awk '/^berth: ready/ { print $NF }' berth-*.out); do test ! -e "$folder"; done""");
        }
    }

    @Test
    void allThreeRunOnANodeOfRealSlurm() {
        try (Lab lab = Lab.onSlurm().asUser().sharing().open()) {
            Visitor.needPrograms(lab);
            // As if the portal itself ran in a job.
            try (var portal = new RunningPortal(lab, "export SLURM_LABELIO=1 SLURM_NTASKS_PER_NODE=4");
                    var tab = new Tab(portal)) {
                var user = new Visitor(tab);
                String terminal = user.start(SessionKind.TERMINAL, ON_A_GPU_NODE);
                String notebook = user.start(SessionKind.JUPYTERLAB, Visitor.notebookSetUp());
                String desktop = user.start(SessionKind.DESKTOP, Visitor.DESKTOP_SET_UP);
                user.open(terminal);
                user.run(WHERE, "job " + terminal + " on c7-2");
                user.open(desktop);
                user.seeAndTypeOnTheDesktop();
                user.open(notebook);
                user.runCell("6 * 7000", "42000");
                assertThat(lab.out("squeue -hs -j " + notebook + " -o %j")).containsOnlyOnce("berth-portal");
                user.end(terminal);
            }
        }
    }

    @Test
    void aTerminalIsReachedOverSshAndAgainByAnotherWayAfterTheNetworkFailed() {
        try (Lab lab = Lab.overSsh().sharing().open()) {
            Visitor.needPrograms(lab);
            lab.out("at_login 'echo Welcome to the cluster'; cp -a ~/.ssh $FAR");
            try (var portal = new RunningPortal(lab);
                    var tab = new Tab(portal)) {
                var user = new Visitor(tab);
                String job = user.start(SessionKind.TERMINAL, "");
                user.run("kept=42; " + WHERE, "job " + job + " on ");

                lab.out("""
                        for name in srun ssh; do printf '#!/bin/sh\\necho no %s here >&2; exit 1' $name >$FAR/bin/$name; done
                        chmod +x $FAR/bin/*; cut_connections""");
                assertThat(tab.awaitText("#connection", "Cannot reach job " + job))
                        .contains("no srun here", "no ssh here");
                lab.out("rm $FAR/bin/ssh");
                user.run("echo \"still $kept\"", "still 42");
            }
        }
    }

    private static RunningPortal adasPortal(SharedLab server) {
        // With exec, so that the process that is started is the portal.
        return new RunningPortal(server.root(), "berth() { env() { exec env \"$@\"; }; as ada berth \"$@\"; }");
    }

    private static void anothersJobIsNotOffered(SharedLab server, RunningPortal portal) {
        String bobs = server.out("bob", "sbatch --parsable --hold --job-name=berth-desktop --wrap true")
                .strip();
        assertThat(portal.get("/interactive").body()).contains("session-1").doesNotContain("session-" + bobs);
        assertThat(portal.post("/interactive/" + bobs + "/reach", Map.of()).body())
                .contains("not an interactive job of yours");
    }

    private static void theNotebooksOriginHasItsOwnToken(Lab lab, URI origin, RunningPortal portal) {
        String ask = "curl --noproxy '*' -so /dev/null -w '%{http_code} ' -H 'Host: " + origin.getAuthority()
                + "' http://127.0.0.1:" + origin.getPort() + "/api/kernels";
        assertThat(lab.out(ask + "; " + ask + " -b berth-token=" + portal.token()))
                .isEqualTo("401 401 ");
    }

    private static void theTerminalScrollsAndFollowsTheWindow(Visitor user) {
        Tab tab = user.tab();
        user.run("seq -f 'line %g.' 100", "line 100.");
        assertThat(tab.text(Visitor.SCREEN)).doesNotContain("line 50.");
        tab.await("history", () -> {
            tab.run("""
                    document.querySelector('.xterm-screen').dispatchEvent(
                      new WheelEvent('wheel', {deltaY: -3, deltaMode: 1, bubbles: true, clientX: 300, clientY: 400}))""");
            return tab.text(Visitor.SCREEN).contains("line 50.");
        });
        tab.resize(500, 700);
        user.run("until (( $(tput cols) < 70 )); do sleep 0.1; done; clear; echo narrow$kept", "narrow42");
        assertThat(tab.run("return document.documentElement.scrollWidth <= innerWidth"))
                .isEqualTo(true);
    }
}

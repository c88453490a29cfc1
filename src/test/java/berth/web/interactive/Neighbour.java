package berth.web.interactive;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;

/** bob, a real user of the same server, who knows all that the queue, the process list and ada's jobs' output can tell. */
record Neighbour(SharedLab server) {
    private static final String CONNECT =
            "python3 -ISc 'import socket, sys; socket.socket(socket.AF_UNIX).connect(sys.argv[1])' ";

    void cannotConnectTo(String job) {
        onlyAdaConnectsTo(folderOf(job) + "/socket");
        assertThat(server.out("ss -Hltnp >ports; for pid in $(pgrep -u ada -f '" + folderOf(job)
                        + "/socket'); do grep pid=$pid, ports || true; done"))
                .as("its program's ports")
                .isEmpty();
    }

    void cannotHearTheKernelOf(String job) {
        String sockets = server.out("ada", "ls " + folderOf(job) + "/kernel-*-ipc-*");
        assertThat(sockets.lines()).hasSize(5);
        onlyAdaConnectsTo(sockets.lines().findFirst().orElseThrow());
    }

    void cannotOpenTheDisplayOf(String job) {
        String folder = folderOf(job);
        String display = server.out("cat " + folder + "/display").strip();
        String open = "XAUTHORITY=" + folder + "/authority xterm -display :" + display + " -e true";
        server.out("ada", open);
        assertThat(server.run("bob", open).err()).contains("Authorization required", "open display");
        assertThat(server.out("ss -Hlx")).as("names that he cannot take").contains("@/tmp/.X11-unix/X" + display + " ");
        seesNoneOf(server.out("tail -c 16 " + folder + "/authority | od -An -tx1 | tr -dc 0-9a-f"));
    }

    void seesNoneOf(String... secrets) {
        assertThat(server.out("bob", "ps -ww -u ada -o args; scontrol show job") + server.out("ada", "cat berth-*.out"))
                .contains("tmux", "JobName=berth-terminal", "berth: ready")
                .doesNotContain(secrets);
    }

    private void onlyAdaConnectsTo(String socket) {
        server.out("ada", CONNECT + socket);
        assertThat(server.run("bob", CONNECT + socket).err()).contains("Permission denied");
    }

    private String folderOf(String job) {
        return server.out("ada", "awk '/^berth: ready/ { print $NF }' berth-*-" + job + ".out")
                .strip();
    }
}

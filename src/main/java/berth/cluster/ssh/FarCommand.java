package berth.cluster.ssh;

import berth.cluster.SlurmEngine;
import berth.engine.ChildProcess;
import berth.engine.Unreachable;
import berth.model.Text;
import berth.os.ShellText;
import berth.slurm.Signals;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * One of Slurm's commands, run on the far side with this process's streams.
 *
 * @param makesFolder whether it starts a job, which must not run in another folder than the one that stands for this
 */
public record FarCommand(Connection connection, Workplace workplace, List<String> words, boolean makesFolder) {
    private static final int AFTER_SIGNAL = 128;
    private static final int SIGPIPE = 13;

    /** If berth has been interrupted during a slow login, nothing may run after it. */
    private static final String AWAIT_GO = "read -r berth_go || exit\n";

    /** So that a job finds `berth pin`. */
    private static final String BERTH_ON_PATH =
            "command -v berth >/dev/null || { berth_folder=$(berth_release); PATH=$PATH${berth_folder:+:$berth_folder/bin}; }\n";

    /** What the command reads. */
    public sealed interface Input {
        /** All of it or nothing reaches the command, so that half a script is never queued. */
        record Whole(String text) implements Input {}

        record Flowing(InputStream stream) implements Input {}
    }

    /** On a terminal there that stands for this one, which carries Ctrl-C and the window's size. */
    public int runOnTerminal() throws IOException, InterruptedException {
        connection.open(true);
        var ssh = new ArrayList<>(connection.channel("-tt", "-oLogLevel=QUIET"));
        ssh.add(LoginShell.runningUnmarked(setUp() + exec()));
        return checked(connection.inForeground(ssh).inheritIO().start().waitFor());
    }

    /** {@code onStart} is given the way to send the command a signal, by its number. */
    public int run(Input input, OutputStream output, OutputStream errors, Consumer<IntConsumer> onStart)
            throws IOException, InterruptedException {
        connection.open(true);
        var shell = LoginShell.fresh();
        Process ssh = connection.start(
                shell.running(AWAIT_GO + setUp() + (input instanceof Input.Whole ? gathering() : exec())));
        var noise = new Noise();
        Thread errorCopier =
                Thread.ofPlatform().daemon().start(() -> copyErrors(shell, ssh.getErrorStream(), errors, noise));
        Optional<String> pid = shell.nextMarked(ssh.getInputStream(), noise);
        if (pid.isEmpty()) {
            errorCopier.join();
            throw LoginShell.failure(host(), ssh.waitFor(), noise);
        }
        var lastSignal = new AtomicInteger();
        onStart.accept(signal -> {
            lastSignal.set(signal);
            // sshd has made the command the leader of a process group.
            connection.start(
                    LoginShell.inAnyShell("kill -s " + Signals.name(signal) + " -- -" + Long.parseLong(pid.get())));
        });
        var _ = ChildProcess.inBackground(() -> feed(input, shell, ssh.getOutputStream()));
        try {
            copy(ssh.getInputStream(), output);
        } catch (IOException nobodyReads) {
            new ChildProcess(ssh).kill();
            return AFTER_SIGNAL + SIGPIPE;
        }
        int status = ssh.waitFor();
        errorCopier.join();
        // ssh does not say which signal ended a command.
        return status == Connection.FAILED && lastSignal.get() != 0 ? AFTER_SIGNAL + lastSignal.get() : checked(status);
    }

    private String setUp() {
        String folder = Text.shellQuoted(workplace.far());
        String otherwise = makesFolder
                ? " || { mkdir -p " + folder + " 2>/dev/null && cd " + folder + " && "
                        + saying(workplace.madeEmpty(host())) + "; } || { "
                        + saying("error: " + workplace.cannotMake(host())) + "; exit 1; }"
                : "";
        return "command -v " + words.getFirst() + " >/dev/null || { "
                + saying("error: " + SshLoginNode.notFound(words.getFirst(), host())) + "; exit 127; }\n"
                + "export BERTH_ON=" + SlurmEngine.TARGET + "\n"
                + "cd\n" + (makesFolder ? Session.resource("release.sh") + BERTH_ON_PATH : "") + "cd " + folder
                + " 2>/dev/null" + otherwise + "\n";
    }

    private String exec() {
        return "exec " + ShellText.words(words);
    }

    private String gathering() {
        return "berth_input=$(cat)\n"
                + "case $berth_input in *\"$berth_mark\") printf %s \"${berth_input%\"$berth_mark\"}\" | " + exec()
                + " ;; *) exit 1 ;; esac";
    }

    private static String saying(String message) {
        return "printf 'berth: %s\\n' " + Text.shellQuoted(message) + " >&2";
    }

    private static boolean feed(Input input, LoginShell shell, OutputStream to) throws IOException {
        try (to) {
            to.write('\n');
            to.flush();
            switch (input) {
                case Input.Whole(String text) -> to.write(Text.encode(text + shell.mark()));
                case Input.Flowing(InputStream stream) -> copy(stream, to);
            }
            return true;
        }
    }

    private static void copyErrors(LoginShell shell, InputStream from, OutputStream to, Noise noise) {
        try (from) {
            if (shell.nextMarked(from, noise).isPresent()) {
                copy(from, to);
            }
        } catch (IOException _) {
            // There is nobody left to tell.
        }
    }

    private static void copy(InputStream from, OutputStream to) throws IOException {
        byte[] buffer = new byte[1 << 16];
        for (int size = from.read(buffer); size >= 0; size = from.read(buffer)) {
            to.write(buffer, 0, size);
            to.flush();
        }
    }

    private int checked(int status) {
        if (status == Connection.FAILED && !connection.isOpen()) {
            throw new Unreachable("lost the connection to " + host() + "; " + words.getFirst()
                    + " may have acted all the same, so look with `squeue --me` before you try again");
        }
        return status;
    }

    private String host() {
        return connection.target().host();
    }
}

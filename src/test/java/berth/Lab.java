package berth;

import static org.assertj.core.api.Assertions.assertThat;

import berth.confine.UndoLog;
import berth.model.Text;
import berth.os.Release;
import berth.os.SharedFolders;
import berth.os.proc.Processes;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A user's shell in an empty folder, with the built commands on PATH, a berth of its own, and the functions of
 * src/test/resources/lab.sh. Register it as an extension, or {@link #open} and close it by hand.
 */
public final class Lab implements BeforeEachCallback, AfterEachCallback, AutoCloseable {
    public static final Path PROJECT = Path.of("").toAbsolutePath();

    /** The copy that scripts/test makes. Tests of installing and upgrading use target/berth itself. */
    public static final Release RELEASE = new Release(PROJECT.resolve("target/for-tests/berth"));

    /** Only so that a broken test ends. No test passes by being quick. */
    private static final Duration PATIENCE = Duration.ofSeconds(150);

    private static final String BOX = """
            version = 1
            name = "box"
            kill_wait_seconds = 1
            [[nodes]]
            names = "box"
            cpus = 64
            memory = "256000M"
            gpus = 4
            """;

    public record Result(int status, String out, String err) {
        /** The status of lines that were stopped because they took too long. */
        public static final int TIMED_OUT = -1;
    }

    private enum Queue {
        THIS_MACHINE,
        BOX,
        MIXED,
        SLURM,
        SSH,
        BARE_SSH
    }

    /** Who else uses the real Slurm. */
    private enum Tenancy {
        ALONE,
        SHARING,
        OWN
    }

    private final Queue queue;
    private final Map<String, String> variables = new HashMap<>();
    private List<String> login = List.of();
    private boolean asUser;
    private boolean openToAll;
    private Tenancy tenancy = Tenancy.ALONE;
    private Release release = RELEASE;
    private RealSlurm slurm;
    private Sshd sshd;
    private Path root;

    private Lab(Queue queue) {
        this.queue = queue;
    }

    public static Lab onThisMachine() {
        return new Lab(Queue.THIS_MACHINE);
    }

    /** One simulated node with 4 GPUs, in the file that {@code $BERTH_ON} names. */
    public static Lab onBox() {
        return new Lab(Queue.BOX);
    }

    /** berth on examples/mixed.toml, under the {@link Login} that {@link #onSlurm} has. */
    public static Lab onMixed() {
        return new Lab(Queue.MIXED);
    }

    /**
     * Real Slurm on the same site, with an empty queue that no other test uses meanwhile. Slurm's own commands are
     * on PATH, and {@code $BERTH_ON} is "slurm".
     */
    public static Lab onSlurm() {
        return new Lab(Queue.SLURM);
    }

    /**
     * The same Slurm behind a real sshd, {@link #asUser}. {@code $BERTH_ON} is "ssh://cluster". The folder has the same
     * path on both sides, but the home there is {@code $FAR}, where .profile alone tells of Slurm, of berth and of
     * {@code $FAR/bin}. So that a test can look at the queue cheaply, its own shell has Slurm's commands as functions.
     */
    public static Lab overSsh() {
        return new Lab(Queue.SSH).asUser();
    }

    /** As {@link #overSsh}, with no Slurm at all. */
    public static Lab overSshWithoutSlurm() {
        return new Lab(Queue.BARE_SSH).asUser();
    }

    /** Not as root but as "nobody", who may be unable to read {@code $PROJECT}. Without root, it changes nothing. */
    public Lab asUser() {
        asUser = System.getProperty("user.name").equals("root");
        return this;
    }

    /**
     * Lets other such labs use the real Slurm meanwhile. For a test that changes nothing there but its own jobs, which
     * {@code ours} lists, and that counts on no node's being free.
     */
    public Lab sharing() {
        tenancy = Tenancy.SHARING;
        return this;
    }

    /** On a real Slurm of its own, on bench/sites/tuned.conf, whose daemons it may stop. */
    public Lab onItsOwnSlurm() {
        tenancy = Tenancy.OWN;
        return this;
    }

    /** With a release that only root can change and all can run, as a shared service demands. */
    Lab openToAll() {
        openToAll = true;
        return this;
    }

    /** From now on the shell is started behind these words. */
    void enterBy(List<String> prefix) {
        login = prefix;
    }

    /** {@code order} is "stop" or "start". */
    public void daemon(String order, String name) {
        assertThat(tenancy).isEqualTo(Tenancy.OWN);
        Login.run(RealSlurm.SCRIPT, order, slurm.folder().toString(), name);
    }

    /** Skips the test if something is missing, except in CI, where it fails. */
    public static void need(boolean present, String what) {
        if (System.getenv("CI") != null) {
            assertThat(present).as(what + " is needed in CI").isTrue();
        }
        Assumptions.assumeTrue(present, what + " is missing");
    }

    public void needProgram(String program) {
        need(run("type -P " + program).status == 0, program);
    }

    public void needRoot() {
        need(out("id -u").equals("0\n"), "root");
    }

    public Lab open() {
        assertThat(RELEASE.shepherd())
                .as("the release; run the tests with scripts/test")
                .exists();
        boolean real = queue == Queue.SLURM || queue == Queue.SSH;
        boolean overSsh = queue == Queue.SSH || queue == Queue.BARE_SSH;
        if (real || overSsh || queue == Queue.MIXED) {
            login = Login.prefix();
            String user = asUser ? Guest.NAME : "root";
            variables.putAll(Map.of("USER", user, "LOGNAME", user, "TZ", "UTC"));
        }
        if (asUser || openToAll) {
            release = Guest.release();
        }
        try {
            makeFolders();
            setVariables(real || overSsh);
            if (real) {
                slurm = tenancy == Tenancy.OWN ? RealSlurm.start("tuned") : RealSlurm.borrow(tenancy == Tenancy.ALONE);
                variables.put(
                        queue == Queue.SSH ? "FAR_SLURM_CONF" : "SLURM_CONF",
                        slurm.configuration().toString());
            }
            if (overSsh) {
                startSshd();
            }
            if (asUser) {
                login = Guest.prefix(root.resolve("passwd"), home());
                Guest.give(root);
            }
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
        if (real && tenancy == Tenancy.ALONE) {
            asRoot(RealSlurm.RESET);
        }
        return this;
    }

    private void setVariables(boolean real) {
        String path = release.bin() + ":/usr/bin:/bin:" + System.getenv("PATH");
        variables.put("PATH", real ? path : release.commands() + ":" + path);
        variables.put("SHELL", "/bin/bash");
        // hwloc would knock at the desktop of another test, and print that it was refused.
        variables.put("HWLOC_COMPONENTS", "-gl");
        variables.put("HOME", home().toString());
        variables.put("BERTH_HOME", home().toString());
        variables.put(SharedFolders.VARIABLE, sharedRoot().toString());
        variables.put("PROJECT", PROJECT.toString());
        variables.put(
                "BERTH_ON",
                switch (queue) {
                    case THIS_MACHINE -> "local";
                    case BOX -> root.resolve("site.toml").toString();
                    case MIXED ->
                        (asUser ? release.folder() : PROJECT)
                                .resolve("examples/mixed.toml")
                                .toString();
                    case SLURM -> "slurm";
                    case SSH, BARE_SSH -> "ssh://" + Sshd.HOST;
                });
    }

    private void startSshd() throws IOException, InterruptedException {
        need(asUser, "root");
        Path far = root.resolve("far");
        Files.createDirectories(far.resolve("bin"));
        Files.writeString(
                far.resolve(".profile"),
                "export SLURM_CONF=%s PATH=$HOME/bin:%s:$PATH\n"
                        .formatted(variables.getOrDefault("FAR_SLURM_CONF", "/dev/null"), release.bin()));
        Guest.give(root);
        sshd = new Sshd(root.resolve("sshd"), home(), far);
        variables.put("FAR", far.toString());
        variables.put("SSHD", root.resolve("sshd").toString());
        variables.put("SSHD_PID", Long.toString(sshd.pid()));
        variables.put(
                "XDG_RUNTIME_DIR", Files.createDirectory(root.resolve("run")).toString());
    }

    /** The name has a fixed length, so that columns that hold it line up in every run. */
    private void makeFolders() throws IOException {
        String name = "berth-test"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        root = Files.createDirectory(
                        Path.of("/tmp", name),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                .toRealPath();
        Files.createDirectories(folder());
        Files.createDirectories(home());
        Files.writeString(root.resolve("site.toml"), BOX);
    }

    @Override
    public void close() {
        if (root == null) {
            return;
        }
        try {
            if (sshd != null) {
                sshd.close();
            }
            if (slurm != null && tenancy != Tenancy.OWN) {
                runFor(PATIENCE, tenancy == Tenancy.ALONE ? RealSlurm.RESET : RealSlurm.LEAVE, Login.prefix());
            }
            Processes.killAll(pid -> Processes.hasVariable(pid, "BERTH_HOME=" + home()));
            if (Files.exists(sharedRoot())) {
                Processes.killAll(pid -> Processes.hasVariable(pid, SharedFolders.VARIABLE + "=" + sharedRoot()));
                UndoLog.remove(new SharedFolders(sharedRoot().toString()).state());
            }
            new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor();
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        } finally {
            if (slurm != null && tenancy == Tenancy.OWN) {
                slurm.stop();
            } else if (slurm != null) {
                slurm.giveBack(tenancy == Tenancy.ALONE);
            }
            slurm = null;
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        open();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    public Path folder() {
        return root.resolve("work");
    }

    public Path home() {
        return root.resolve("home");
    }

    /** Every lab has its own, so that none reaches a service that this machine really shares. */
    public Path sharedRoot() {
        return root.resolve("server");
    }

    public void write(String name, String content) {
        try {
            Files.setOwner(Files.write(folder().resolve(name), Text.encode(content)), Files.getOwner(root));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The output of lines that must all succeed. */
    public String out(String lines) {
        return succeeded(lines, run("set -e\n" + lines));
    }

    /** As {@link #out}, for what only an administrator may do. */
    public String asRoot(String lines) {
        return succeeded(lines, runFor(PATIENCE, "set -e\n" + lines, Login.prefix()));
    }

    private static String succeeded(String lines, Result result) {
        assertThat(result.status)
                .as("the status of %s%nwhich printed %s%s", lines, result.out, result.err)
                .isZero();
        return result.out;
    }

    public Result run(String lines) {
        Result result = runFor(PATIENCE, lines);
        assertThat(result.status)
                .as("whether this ended: %s%nIt printed %s%s", lines, result.out, result.err)
                .isNotEqualTo(Result.TIMED_OUT);
        return result;
    }

    /** Runs the lines, and kills what they started if they take longer than the limit. */
    public Result runFor(Duration limit, String lines) {
        return runFor(limit, lines, login);
    }

    private Result runFor(Duration limit, String lines, List<String> prefix) {
        try {
            Path shared = Files.write(
                    root.resolve("lab.sh"), Files.readAllBytes(PROJECT.resolve("src/test/resources/lab.sh")));
            String functions = "source " + shared + "\n";
            Path script = Files.write(root.resolve("lines"), Text.encode(functions + lines));
            Path out = Files.createTempFile(root, "out", "");
            Path err = Files.createTempFile(root, "err", "");
            for (Path file : List.of(shared, script, out, err)) {
                Files.setOwner(file, Files.getOwner(root));
            }
            var shell = new ProcessBuilder(Stream.concat(prefix.stream(), Stream.of("bash", script.toString()))
                            .toList())
                    .directory(folder().toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            shell.environment().clear();
            shell.environment().putAll(variables);
            Process process = shell.start();
            if (process.waitFor(limit)) {
                return new Result(process.exitValue(), read(out), read(err));
            }
            List<ProcessHandle> started = process.descendants().toList();
            process.destroyForcibly();
            started.forEach(ProcessHandle::destroyForcibly);
            return new Result(Result.TIMED_OUT, read(out), read(err));
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    private static String read(Path file) throws IOException {
        return Text.decode(Files.readAllBytes(file));
    }
}

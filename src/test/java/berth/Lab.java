package berth;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import berth.os.Processes;
import berth.os.Release;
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
    public static final Release RELEASE = new Release(PROJECT.resolve("target/berth"));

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
        SLURM
    }

    private final Queue queue;
    private final Map<String, String> variables = new HashMap<>();
    private List<String> login = List.of();
    private RealSlurm slurm;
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
        if (queue == Queue.MIXED || queue == Queue.SLURM) {
            login = Login.prefix();
            variables.putAll(Map.of("USER", "root", "LOGNAME", "root", "TZ", "UTC"));
        }
        makeFolders();
        String path = RELEASE.bin() + ":/usr/bin:/bin:" + System.getenv("PATH");
        variables.put("PATH", queue == Queue.SLURM ? path : RELEASE.commands() + ":" + path);
        variables.put("SHELL", "/bin/bash");
        variables.put("HOME", home().toString());
        variables.put("BERTH_HOME", home().toString());
        variables.put("PROJECT", PROJECT.toString());
        variables.put(
                "BERTH_ON",
                switch (queue) {
                    case THIS_MACHINE -> "";
                    case BOX -> root.resolve("site.toml").toString();
                    case MIXED -> PROJECT.resolve("examples/mixed.toml").toString();
                    case SLURM -> "slurm";
                });
        if (queue == Queue.SLURM) {
            slurm = RealSlurm.borrow();
            variables.put("SLURM_CONF", slurm.configuration().toString());
            out(RealSlurm.RESET);
        }
        return this;
    }

    /** The name has a fixed length, so that columns that hold it line up in every run. */
    private void makeFolders() {
        try {
            String name = "berth-test"
                    + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
            root = Files.createDirectory(
                            Path.of("/tmp", name),
                            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                    .toRealPath();
            Files.createDirectories(folder());
            Files.createDirectories(home());
            Files.writeString(root.resolve("site.toml"), BOX);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public void close() {
        if (root == null) {
            return;
        }
        try {
            if (slurm != null) {
                run(RealSlurm.RESET);
            }
            Processes.killAllWith("BERTH_HOME=" + home());
            new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor();
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        } finally {
            if (slurm != null) {
                slurm.giveBack();
                slurm = null;
            }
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

    public void write(String name, String content) {
        try {
            Files.write(folder().resolve(name), Text.encode(content));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The output of lines that must all succeed. */
    public String out(String lines) {
        Result result = run("set -e\n" + lines);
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
        try {
            String functions = "source \"$PROJECT/src/test/resources/lab.sh\"\n";
            Path script = Files.write(root.resolve("lines"), Text.encode(functions + lines));
            Path out = Files.createTempFile(root, "out", "");
            Path err = Files.createTempFile(root, "err", "");
            var shell = new ProcessBuilder(Stream.concat(login.stream(), Stream.of("bash", script.toString()))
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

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
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A user's shell in an empty folder, with the built commands on PATH and a berth of its own. */
public final class Lab implements BeforeEachCallback, AfterEachCallback {
    public static final Path PROJECT = Path.of("").toAbsolutePath();
    public static final Release RELEASE = new Release(PROJECT.resolve("target/berth"));

    /** Only so that a broken test ends. No test passes by being quick. */
    private static final Duration PATIENCE = Duration.ofSeconds(150);

    /** {@code await COMMAND} waits until it succeeds. {@code hold} is a job that runs until the file "go" exists. */
    private static final String FUNCTIONS = """
            await() { until eval "$1" &>/dev/null; do sleep 0.05; done; }
            state() { sacct -nXP -j "$1" -o State; }
            ended() { await "[[ \\$(squeue -h -j $1,0) == '' ]]"; }
            service_pid() { berth service status | awk 'NR == 1 { print $4 }'; }
            gone() { [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' /proc/$1/status; }
            crash() { local pid=$(service_pid); kill -9 $pid; await "gone $pid"; }
            hold='echo $$ >pid.$SLURM_JOB_ID; until [ -e go ]; do sleep 0.05; done'
            """;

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

    public record Result(int status, String out, String err) {}

    private final String target;
    private Path root;

    private Lab(String target) {
        this.target = target;
    }

    /** One simulated node with 4 GPUs, in the file that {@code $BERTH_ON} names. */
    public static Lab onBox() {
        return new Lab("site.toml");
    }

    public static Lab onThisMachine() {
        return new Lab("");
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

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        assertThat(RELEASE.shepherd())
                .as("the release; run the tests with scripts/test")
                .exists();
        root = Files.createTempDirectory("berth-test").toRealPath();
        Files.createDirectories(folder());
        Files.createDirectories(home());
        Files.writeString(root.resolve("site.toml"), BOX);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException, InterruptedException {
        Processes.killAllWith("BERTH_HOME=" + home());
        new ProcessBuilder("rm", "-rf", root.toString()).start().waitFor();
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
        try {
            Path script = Files.write(root.resolve("lines"), Text.encode(FUNCTIONS + lines));
            Path out = Files.createTempFile(root, "out", "");
            Path err = Files.createTempFile(root, "err", "");
            var shell = new ProcessBuilder("bash", script.toString())
                    .directory(folder().toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            shell.environment().clear();
            shell.environment()
                    .putAll(Map.of(
                            "PATH",
                            RELEASE.commands() + ":" + RELEASE.bin() + ":/usr/bin:/bin:" + System.getenv("PATH"),
                            "SHELL",
                            "/bin/bash",
                            "HOME",
                            home().toString(),
                            "BERTH_HOME",
                            home().toString(),
                            "BERTH_ON",
                            target.isEmpty() ? "" : root.resolve(target).toString(),
                            "PROJECT",
                            PROJECT.toString()));
            Process process = shell.start();
            boolean finished = process.waitFor(PATIENCE);
            var result = new Result(finished ? process.exitValue() : -1, read(out), read(err));
            assertThat(finished)
                    .as("whether this ended: %s%nIt printed %s%s", lines, result.out, result.err)
                    .isTrue();
            return result;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }

    private static String read(Path file) throws IOException {
        return Text.decode(Files.readAllBytes(file));
    }
}

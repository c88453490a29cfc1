package berth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs a command as root on a host called localhost, whoever runs the tests and wherever. Names then have the same
 * widths as in the recorded answers, and Slurm's srun, which listens on the host's address, stays on loopback.
 */
final class Login {
    private static final String RENAME = "hostname localhost && exec \"$@\"";

    private static final Optional<List<String>> PREFIX = Stream.of(
                    List.of("unshare", "--uts", "sh", "-c", RENAME, "sh"),
                    List.of("unshare", "--uts", "--map-root-user", "sh", "-c", RENAME, "sh"))
            .filter(Login::works)
            .findFirst();

    private Login() {}

    /** The words to put before the command. */
    static List<String> prefix() {
        Lab.need(PREFIX.isPresent(), "the right to make namespaces");
        return PREFIX.orElseThrow();
    }

    private static boolean works(List<String> prefix) {
        try {
            var command = new ProcessBuilder(
                    Stream.concat(prefix.stream(), Stream.of("true")).toList());
            return command.redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .waitFor()
                    == 0;
        } catch (IOException | InterruptedException _) {
            return false;
        }
    }

    /** What a command that must succeed printed. */
    static String run(String... command) {
        try {
            Process process = new ProcessBuilder(
                            Stream.concat(prefix().stream(), Stream.of(command)).toList())
                    .redirectErrorStream(true)
                    .start();
            String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor())
                    .as("the status of %s, which printed %s", List.of(command), printed)
                    .isZero();
            return printed;
        } catch (IOException | InterruptedException failure) {
            throw new AssertionError(failure);
        }
    }
}

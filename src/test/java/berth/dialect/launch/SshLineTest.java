package berth.dialect.launch;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SshLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -q -x n2 cmd -v                  | n2   |     | cmd -v
            -qxp22 ann@N2. ls                | n2   | ann | ls
            -p 22 -i n9 n2 -l ann -- -x      | n2   | ann | -x
            -- n2 -x                         | n2   |     | -x
            -oUser=ann -o Port=2 n2          | n2   | ann |
            -o hostname=n2 alias ls          | n2   |     | ls
            -o HostName=%h.example.org n2    | n2.example.org | |
            ssh://ann@n2:22/ ls              | n2   | ann | ls
            ssh://n2                         | n2   |     |
            -l n2 far n2                     | far  | n2  | n2
            -G n2                            |      |     |
            -p                               |      |     |
            """)
    void itFindsTheHostTheUserAndTheCommand(String words, String host, String user, String command) {
        SshLine line = SshLine.parse(List.of(words.split(" ")));

        assertThat(line.host().orElse(null)).isEqualTo(host);
        assertThat(line.user().orElse(null)).isEqualTo(user);
        assertThat(String.join(" ", line.command())).isEqualTo(requireNonNullElse(command, ""));
    }

    @Test
    void anyWordsAreReadAndTheCommandIsTheirEnd() {
        List<String> pieces =
                List.of("", "-", "--", "-o", "-qp", "-J", "a@", "@", "n2", "HostName=", "-Z", "ssh://", "[", "x y");
        var random = new Random(5);
        for (int i = 0; i < 2000; i++) {
            List<String> words = random.ints(random.nextInt(6), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .toList();
            SshLine line = SshLine.parse(words);

            assertThat(line.command())
                    .isEqualTo(words.subList(words.size() - line.command().size(), words.size()));
            assertThat(line.host().isPresent()).isEqualTo(line.destination() != null);
            assertThat(Stream.concat(line.jumpHosts(), line.host().stream())).noneMatch(host -> host.contains("@"));
        }
    }
}

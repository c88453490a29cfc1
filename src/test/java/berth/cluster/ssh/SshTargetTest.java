package berth.cluster.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Caller;
import berth.model.Problem;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SshTargetTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ssh://saga                     | -- saga                      | /home/ann/code/a | ./code/a
            ssh://ann@lab.org@saga:2222/   | -l ann@lab.org -p 2222 -- saga | /home/ann      | .
            ssh://[::1]:22                 | -p 22 -- ::1                 | /home/anna       | /home/anna
            ssh://saga/scratch/my run/     | -- saga                      | /home/ann/code/a | /scratch/my run
            ssh://saga/~/run               | -- saga                      | /data            | ./run
            """)
    void aTargetGivesSshsWordsAndTheFarFolder(String text, String words, String folder, String far) {
        SshTarget target = SshTarget.parse(text);
        var caller = new Caller(
                List.of(),
                Map.of("HOME", "/home/ann"),
                folder,
                0,
                0,
                new Caller.Terminals(false, false, false),
                List.of());

        assertThat(String.join(" ", target.words())).isEqualTo(words);
        assertThat(Workplace.of(target, caller).far()).isEqualTo(far);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "-V", "-l@saga", "ann@-V", "saga:0", "saga:65536", "saga:run", "a b", "$(x)", "a\nb", "[-V]"
            })
    void nothingElseIsATarget(String rest) {
        assertThatThrownBy(() -> SshTarget.parse("ssh://" + rest)).isInstanceOf(Problem.class);
    }
}

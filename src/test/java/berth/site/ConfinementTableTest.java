package berth.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Confinement;
import berth.model.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfinementTableTest {
    @TempDir
    Path folder;

    @Test
    void theFenceTakesIndicesOrIdsOrNone() throws IOException {
        assertThat(read("").fence()).isNull();
        assertThat(read("outside_gpus = []").fence())
                .isEqualTo(new Confinement.Fence(List.of(), List.of("/user.slice")));
        assertThat(read("outside_gpus = [6, 7]").fence().openGpus()).containsExactly("6", "7");
        assertThat(read("outside_gpus = ['INTEL-0000:3a:00.0']\nfenced_cgroups = ['/a/b@1.service']")
                        .fence())
                .isEqualTo(new Confinement.Fence(List.of("INTEL-0000:3a:00.0"), List.of("/a/b@1.service")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cgroups = true                              | cgroups must be one of "always", "delegated", "never"
            max_processes = 1                           | max_processes must be a whole number from 16
            outside_gpus = 7                            | outside_gpus must be a list of indices
            outside_gpu = [7]                           | did you mean outside_gpus?
            fenced_cgroups = ['/a']                     | needs outside_gpus beside it
            outside_gpus = [];fenced_cgroups = ['/']    | must be a list of cgroups below the top
            outside_gpus = [];fenced_cgroups = ['/a/..'] | must be a list of cgroups below the top
            """)
    void aFaultIsNamed(String lines, String complaint) {
        assertThatThrownBy(() -> read(lines.replace(';', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(complaint);
    }

    private Confinement read(String lines) throws IOException {
        return LocalSettings.read(
                        Files.writeString(folder.resolve("local.toml"), "version = 1\n[confinement]\n" + lines))
                .confinement(true);
    }
}

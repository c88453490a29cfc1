package berth.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.TimeLimit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteFileTest {
    private static final String NODES = "version = 1;[[nodes]];names = 'n[1-2]';cpus = 4;memory = '8G';";

    @TempDir
    Path folder;

    @Test
    void theManualsExampleIsReadAsWindowsSavesIt() throws IOException {
        Matcher example =
                Pattern.compile("(?s)```toml\n(.*?)```").matcher(Files.readString(Path.of("docs/site-files.md")));
        assertThat(example.find()).isTrue();
        Site site = read("\uFEFF" + example.group(1).replace("\n", "\r\n"));
        assertThat(site.nodes())
                .hasSize(4)
                .allMatch(node -> node.describe().equals("32 CPUs, 256G of memory and 4 GPUs (a100)"));
        var twoHours = new TimeLimit(120);
        assertThat(site.defaultPartition())
                .isEqualTo(Partition.of("short", List.of("gpu01", "gpu02"), true)
                        .withMaxTime(twoHours)
                        .withDefaultTime(twoHours));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                               | version is missing
            version = 2                      | needs a newer berth
            version = 1                      | nodes is missing
            version = 1;;name = box          | line 3: this is not valid TOML
            version = 1;[nodes]              | must be written as [[nodes]]
            @gpu = 4                         | gpu in [[nodes]] number 1 is not a known key; did you mean gpus?
            @gpus = '4'                      | must be a whole number from 0 to 64
            @[[nodes]];names = 'x';cpus = 1  | memory in [[nodes]] number 2 is missing
            @[[nodes]];names = 'n2';cpus = 1;memory = '1G'        | repeats the node n2
            @[[nodes]];names = 'x[1-99999]';cpus = 1;memory = '1G' | 10000 names at most
            @[[partitions]];name = 'p';nodes = 'n3'               | names n3, which no [[nodes]] table has
            @[[partitions]];name = 'p';max_time = '1h'            | must be a time such as
            @[[partitions]];name = 'p';default = true;[[partitions]];name = 'q';default = true | only one partition
            """)
    void aFaultNamesTheFileAndTheKey(String lines, String message) {
        assertThatThrownBy(() -> read(lines.replace("@", NODES).replace(';', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("site.toml")
                .hasMessageContaining(message);
    }

    private Site read(String text) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site.toml"), text));
    }
}

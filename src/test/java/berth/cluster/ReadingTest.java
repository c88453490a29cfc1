package berth.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ReadingTest {
    @Property(seed = "1", tries = 200)
    void anyNamesAndAnyNoiseAroundTheRowsAreToldApart(@ForAll @Size(max = 5) List<String> names, @ForAll String noise) {
        var table = new Table("JobID Name");
        String separator = table.forSacct().get(1).substring("--delimiter=".length());
        String output = names.stream()
                .map(name -> "12" + separator + name + separator + "\n" + noise + "\n")
                .collect(joining("", noise + "\n", ""));

        List<Table.Row> rows = table.read(output);

        assertThat(rows).extracting(row -> row.text("Name")).isEqualTo(names);
        assertThat(rows).allMatch(row -> row.text("JobID").equals("12"));
    }

    @Test
    void timesAndAmountsAreReadOrUnknown() {
        assertThat(Values.duration("2-03:04:05")).contains(Duration.parse("P2DT3H4M5S"));
        assertThat(Values.duration("1:30:00")).contains(Duration.ofMinutes(90));
        assertThat(Values.duration("01:02.017")).contains(Duration.ofMillis(62_017));
        assertThat(Values.duration("Partition_Limit")).isEmpty();
        assertThat(Values.amount("1.50G")).contains(3L << 29);
        assertThat(Values.amount("16?")).isEmpty();
    }

    @Test
    void pausesGrowByHalfFromOneSecondToThirty() {
        assertThat(Stream.iterate(Pace.SHORTEST, Pace::after).limit(11).map(Duration::toSeconds))
                .containsExactly(1L, 1L, 2L, 3L, 5L, 7L, 11L, 17L, 25L, 30L, 30L);
    }
}

package berth.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.engine.JobStatus;
import berth.model.Gpus;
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
        String separator = Table.SEPARATOR;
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
    void anExitIsReadAsEachReleaseWritesIt() {
        assertThat(Stream.of("768", "3:0").map(Values::exit)).containsOnly(new JobStatus.Exit(3, 0));
        assertThat(Stream.of("139", "0:11").map(Values::exit)).containsOnly(new JobStatus.Exit(0, 11));
        assertThat(Stream.of("", "4294967294").map(Values::exit)).containsOnly(JobStatus.Exit.CLEAN);
    }

    @Test
    void gpusAreReadAsEachReleaseWritesThem() {
        var table = new Table("tres-per-task");
        assertThat(Stream.of(
                                "gres:gpu:1g.5gb:2",
                                "gres/gpu:1g.5gb:2",
                                "cpu=4,gres/gpu:1g.5gb=2",
                                "gres/gpu=2",
                                "gres:gpu:a100",
                                "gres/gpumem=2")
                        .map(list -> new QueueRow(
                                        table.read(list + Table.SEPARATOR).getFirst())
                                .gres("tres-per-task", "gpu")
                                .map(Gpus::toString)
                                .orElse("none")))
                .containsExactly("1g.5gb:2", "1g.5gb:2", "1g.5gb:2", "2", "a100:1", "none");
    }

    @Test
    void pausesGrowByHalfFromOneSecondToThirty() {
        assertThat(Stream.iterate(Pace.SHORTEST, Pace::after).limit(11).map(Duration::toSeconds))
                .containsExactly(1L, 1L, 2L, 3L, 5L, 7L, 11L, 17L, 25L, 30L, 30L);
    }
}

package berth.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.embedded.sampling.RecordingArchive;
import berth.json.Json;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Retention;
import berth.usage.Recorder;
import berth.usage.Recording;
import berth.usage.SeriesFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UseStoreTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Recording RECORDING = recordingOf(100);

    @TempDir
    Path folder;

    @Test
    void seriesGoByAgeAndBySizeWhileTotalsStay() {
        Recording large = recordingOf(1000);
        int fitting = (1 << 20) / SeriesFormat.write(large.series()).length;
        int last = fitting + 2;
        Retention retention = new Retention(Duration.ofDays(900), 1, Duration.ofDays(90), new Memory(1));
        var store = new UseStore(file());
        for (int job = 1; job <= last; job++) {
            store.save(Map.of(run(job), large), NOW.plusSeconds(job));
        }
        store.pruneSeries(retention, NOW.plus(Duration.ofDays(5)));
        assertThat(IntStream.rangeClosed(1, last).filter(job -> !hasSeries(store, job)))
                .containsExactly(1, 2);

        store.pruneSeries(retention, NOW.plusSeconds(last).plus(retention.series()));
        assertThat(IntStream.rangeClosed(1, last).filter(job -> hasSeries(store, job)))
                .containsExactly(last);
        assertThat(store.find(run(1), true)).contains(large.withSeries(Map.of()));

        store.forget(List.of(1L));
        assertThat(store.find(run(1), true)).isEmpty();
    }

    @Test
    void aNewQueuesJobIsNotTakenForAnOldOneWithItsId() {
        var store = new UseStore(file());
        store.save(Map.of(run(1), RECORDING), NOW);
        assertThat(store.find(run(1), true)).contains(RECORDING);
        assertThat(store.find(new RunId(new JobId(1), 999), true)).isEmpty();
    }

    @Test
    void whatTheDiskRefusesWaitsInMemoryUntilItIsMended() throws IOException {
        Files.writeString(file(), "this is not a database".repeat(100));
        var archive = new RecordingArchive(new UseStore(file()));
        archive.keep(Map.of(run(1), RECORDING), NOW);
        assertThat(archive.find(run(1), true)).contains(RECORDING);
        assertThatThrownBy(() -> archive.find(run(2), true))
                .isInstanceOf(Problem.class)
                .hasMessageContainingAll("usage database", "move it away");

        Files.delete(file());
        archive.keep(Map.of(), NOW.plusSeconds(60));
        assertThat(new UseStore(file()).find(run(1), true)).contains(RECORDING);
    }

    /** The dump is of a real database. Never edit it: add one for each new version. */
    @Test
    void aDatabaseOfVersion1Opens() throws IOException {
        try (var database = new Database(file(), Schema.USAGE)) {
            Files.readAllLines(Path.of("src/test/resources/usage-version-1.sql"))
                    .forEach(database::update);
            String query = "SELECT job, started_ms, facts FROM totals";
            RunId run = database.query(query, row -> new RunId(new JobId(row.getLong(1)), row.getLong(2)))
                    .getFirst();
            Object stored = database.query(query, row -> StoreTest.plain(row.getBytes(3)))
                    .getFirst();

            Recording found = new UseStore(file()).find(run, true).orElseThrow();
            StoreTest.assertContains(StoreTest.plain(Json.write(found)), stored);
            assertThat(found.series().get("gpu0/power").points()).isNotEmpty().allMatch(point -> point.peak() == 300);
        }
    }

    private static boolean hasSeries(UseStore store, int job) {
        return !store.find(run(job), true).orElseThrow().series().isEmpty();
    }

    private static Recording recordingOf(int seconds) {
        var recorder = new Recorder(Recording.blank(List.of()));
        for (int at = 1; at <= seconds; at++) {
            recorder.addHost(Duration.ofSeconds(at), Duration.ofSeconds(at), Map.of(0, (long) at));
        }
        return recorder.recording(Duration.ofSeconds(seconds), true);
    }

    private static RunId run(int job) {
        return new RunId(new JobId(job), 1);
    }

    private Path file() {
        return folder.resolve("usage.db");
    }
}

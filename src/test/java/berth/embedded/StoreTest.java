package berth.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.JobFilter;
import berth.engine.Json;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    @TempDir
    Path folder;

    /** The dump is of a real database. Never edit it: add one for each new version. */
    @Test
    void aDatabaseOfVersion1OpensWhole() throws IOException {
        try (var database = new Database(file())) {
            Files.readAllLines(Path.of("src/test/resources/jobs-version-1.sql")).forEach(database::update);
        }
        try (var store = new Store(file())) {
            List<Job> jobs = Stream.concat(
                            store.ended(new JobFilter(Set.of(), Instant.EPOCH)).stream(), store.unfinished().stream())
                    .toList();
            assertThat(jobs)
                    .extracting(Job::state)
                    .containsExactly(JobState.FAILED, JobState.COMPLETING, JobState.PENDING);
            Job waiting = jobs.getLast();
            Program program =
                    store.program(waiting, waiting.origin().key()).orElseThrow().get();
            assertThat(program.environment()).containsEntry("ODD", "\uDCFF");

            // Written again, each row must still say all that it said, so no field has been renamed or dropped.
            try (var database = new Database(file())) {
                assertSaysAllOf(
                        database,
                        "job",
                        jobs.stream().map(job -> job.withSteps(List.of())).toList());
                assertSaysAllOf(
                        database,
                        "step",
                        jobs.stream().flatMap(job -> job.steps().stream()).toList());
                assertSaysAllOf(database, "program WHERE job = 3", List.of(program));
            }
        }
    }

    @Test
    void aDatabaseFromANewerBerthIsRefusedUntouched() throws IOException {
        try (var database = new Database(file())) {
            database.update("PRAGMA user_version = 999");
        }
        byte[] before = Files.readAllBytes(file());
        assertThatThrownBy(() -> new Store(file())).hasMessageContaining("newer berth");
        assertThat(file()).hasBinaryContent(before);
    }

    @Test
    void aDamagedDatabaseIsRefusedUntouched() throws IOException {
        String damage = "this is not a database".repeat(100);
        Files.writeString(file(), damage);
        assertThatThrownBy(() -> new Store(file())).isInstanceOf(Problem.class).hasMessageContaining("move it away");
        assertThat(file()).hasContent(damage);
    }

    private static void assertSaysAllOf(Database database, String rows, List<?> records) {
        List<Object> stored =
                database.query("SELECT facts FROM " + rows, row -> Json.read(row.getBytes(1), Object.class));
        assertThat(stored).hasSameSizeAs(records);
        for (int i = 0; i < stored.size(); i++) {
            assertContains(Json.read(Json.write(records.get(i)), Object.class), stored.get(i));
        }
    }

    private static void assertContains(Object now, Object then) {
        switch (then) {
            case Map<?, ?> fields ->
                fields.forEach((name, value) -> assertContains(((Map<?, ?>) now).get(name), value));
            case List<?> items ->
                IntStream.range(0, items.size()).forEach(i -> assertContains(((List<?>) now).get(i), items.get(i)));
            default -> assertThat(now).isEqualTo(then);
        }
    }

    private Path file() {
        return folder.resolve("jobs.db");
    }
}

package berth.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.Recipe;
import berth.json.Json;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Text;
import berth.model.Upkeep;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class StoreTest {
    @TempDir
    Path folder;

    /** The dumps are of real databases. Never edit one: add one for each release that has a new version. */
    @Test
    void aDatabaseOfVersion1OpensWhole() throws IOException {
        try (var store = open("jobs-version-1.sql")) {
            List<Job> ended = store.jobs(store.summaries().ended(Selection.of(Set.of(), Instant.EPOCH)));
            List<Job> jobs = Stream.concat(ended.stream(), store.unfinished().stream())
                    .sorted(Comparator.comparing(Job::id))
                    .toList();
            assertThat(jobs)
                    .extracting(Job::state)
                    .containsExactly(
                            JobState.FAILED,
                            JobState.COMPLETING,
                            JobState.PENDING,
                            JobState.PENDING,
                            JobState.COMPLETED);
            Program program = store.programs()
                    .find(jobs.get(3), jobs.get(3).origin().key())
                    .orElseThrow()
                    .get();
            assertThat(program.environment()).containsEntry("ODD", "\uDCFF");

            // Written again, each row must still say all that it said, so no field has been renamed or dropped.
            try (var database = new Database(file(), Schema.JOBS)) {
                assertSaysAllOf(
                        database,
                        "job",
                        jobs.stream().map(job -> job.withSteps(List.of())).toList());
                assertSaysAllOf(
                        database,
                        "step",
                        jobs.stream().flatMap(job -> job.steps().stream()).toList());
                assertSaysAllOf(
                        database, "earlier_run", store.runsOf(jobs.get(1)).subList(0, 1));
                assertSaysAllOf(database, "program WHERE job = 3", List.of(program));
                assertSaysAllOf(
                        database,
                        "single",
                        List.of(
                                store.single(Ledger.class).orElseThrow(),
                                store.single(Upkeep.class).orElseThrow()));
            }
        }
    }

    @Test
    void aDatabaseOfVersion4OpensWhole() throws IOException {
        try (var store = open("jobs-version-4.sql")) {
            List<Job> jobs = store.jobs(List.of(1L, 2L, 3L, 4L));
            assertThat(jobs)
                    .extracting(Job::state)
                    .containsExactly(JobState.FAILED, JobState.FAILED, JobState.COMPLETED, JobState.PENDING);
            assertThat(store.summaries().ended(Selection.of(new JobId(2)))).containsExactly(3L, 2L);
            Recipe recipe = store.recipes().find(new JobId(1)).orElseThrow();
            assertThat(recipe.script()).endsWith("exit 3\n");
            assertThat(recipe.arguments()).containsExactly("first");
            try (var database = new Database(file(), Schema.JOBS)) {
                assertSaysAllOf(
                        database,
                        "job",
                        jobs.stream().map(job -> job.withSteps(List.of())).toList());
                assertSaysAllOf(
                        database,
                        "step",
                        jobs.stream().flatMap(job -> job.steps().stream()).toList());
            }
        }
    }

    @Test
    void aProgramIsForgottenOnceNoJobCanBeRequeuedWithIt() throws IOException {
        try (var store = open("jobs-version-1.sql")) {
            Job ended = store.job(new JobId(1)).orElseThrow();
            Job waiting = store.job(new JobId(3)).orElseThrow();
            store.save(store.job(new JobId(4)).orElseThrow().cancelled(ended.ended()), List.of());
            store.programs().forgetEnded(Instant.EPOCH, ended.ended().minusMillis(1));
            assertThat(store.programs().find(ended, ended.origin().key())).isPresent();

            store.programs().forgetEnded(Instant.EPOCH, ended.ended());
            assertThat(store.programs().find(ended, ended.origin().key())).isEmpty();
            assertThat(store.programs().find(waiting, waiting.origin().key())).isPresent();
        }
    }

    @Test
    void aDatabaseFromANewerBerthIsRefusedUntouched() throws IOException {
        try (var database = new Database(file(), Schema.JOBS)) {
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
        assertThatThrownBy(() -> new Store(file()))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("berth service recover");
        assertThat(file()).hasContent(damage);
    }

    private static void assertSaysAllOf(Database database, String rows, List<?> records) {
        List<Object> stored = database.query("SELECT facts FROM " + rows, row -> plain(row.getBytes(1)));
        assertThat(stored).hasSameSizeAs(records);
        for (int i = 0; i < stored.size(); i++) {
            assertContains(plain(Json.write(records.get(i))), stored.get(i));
        }
    }

    /** As maps and lists. */
    static Object plain(byte[] json) {
        return JsonMapper.shared().readValue(Text.decode(json), Object.class);
    }

    static void assertContains(Object now, Object then) {
        switch (then) {
            case Map<?, ?> fields ->
                fields.forEach((name, value) -> assertContains(((Map<?, ?>) now).get(name), value));
            case List<?> items ->
                IntStream.range(0, items.size()).forEach(i -> assertContains(((List<?>) now).get(i), items.get(i)));
            default -> assertThat(now).isEqualTo(then);
        }
    }

    private Store open(String dump) throws IOException {
        try (var database = new Database(file(), Schema.JOBS)) {
            Files.readAllLines(Path.of("src/test/resources", dump)).forEach(database::update);
        }
        return new Store(file());
    }

    private Path file() {
        return folder.resolve("jobs.db");
    }
}

package berth.embedded.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.Lab;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Origin;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SalvageTest {
    private static final int JOBS = 100;
    private static final int PAGE = 4096;
    private static final int FRAME = PAGE + 24;

    @TempDir
    Path folder;

    private final List<Job> jobs = new ArrayList<>();
    private byte[] sound;
    private int recoveries;

    @BeforeEach
    void fill() throws IOException {
        Database.loadLibrary(Lab.RELEASE.lib());
        try (var database = new Database(file(), Schema.JOBS)) {
            Files.readAllLines(Path.of("src/test/resources/jobs-version-1.sql")).forEach(database::update);
        }
        Job model;
        try (var store = new Store(file())) {
            model = store.job(new JobId(1)).orElseThrow();
        }
        Files.delete(file());
        try (var store = new Store(file())) {
            for (int id = 1; id <= JOBS; id++) {
                jobs.add(model.with()
                        .id(new JobId(id))
                        .origin(originOf(model, "key" + id))
                        .build());
                store.save(jobs.getLast(), List.of());
            }
            store.commit();
        }
        sound = Files.readAllBytes(file());
    }

    @Test
    void aLostFirstPageCostsNoJob() throws IOException {
        assertThat(recovered(withNoise(0))).isEqualTo(jobs);
    }

    @Test
    void aBadPageCostsOnlyTheJobsOnIt() throws IOException {
        List<Job> saved = recovered(withNoise(offsetOf("\"key\":\"key50\"") / PAGE));
        assertThat(saved).isSubsetOf(jobs).doesNotContain(jobs.get(49)).hasSizeGreaterThan(JOBS - 5);
    }

    @Test
    void aGarbledRowCostsOneJob() throws IOException {
        byte[] damaged = sound.clone();
        damaged[offsetOf("\"key\":\"key50\"")] = '}';
        Files.write(file(), damaged);
        try (var store = StateDisk.open(file())) {
            assertThatThrownBy(() -> store.job(new JobId(50))).hasMessageContaining("berth service recover");
        }
        assertThat(recovered(damaged)).isSubsetOf(jobs).hasSize(JOBS - 1);
    }

    @Test
    void aFileThatIsCutShortKeepsItsEarlierJobs() throws IOException {
        assertThat(recovered(Arrays.copyOf(sound, sound.length / 2)))
                .isSubsetOf(jobs)
                .hasSizeGreaterThan(JOBS / 4);
    }

    @Test
    void damageToAnyPageIsRefusedUntouchedAndRecoveredFrom() throws IOException {
        for (int page = 0; page < sound.length / PAGE; page += page < 16 ? 5 : 29) {
            byte[] damaged = withNoise(page);
            Files.write(file(), damaged);
            assertThatThrownBy(() -> StateDisk.open(file())).hasMessageContaining("berth service recover");
            assertThat(file()).hasBinaryContent(damaged);
            assertThat(recovered(damaged)).isSubsetOf(jobs);
        }
    }

    @Test
    void damageInsideTheLogIsRefusedUntouchedAndCostsNoLaterCommit() throws IOException {
        byte[] log = logOfThreeCommits(_ -> {});
        for (int offset : List.of(0, 16, 28, 32, 40, 100, FRAME + 100)) {
            byte[] damaged = log.clone();
            damaged[offset] ^= 1;
            Files.write(log(), damaged);
            assertThatThrownBy(() -> StateDisk.examine(file())).hasMessageContaining("its log");
            assertThatThrownBy(() -> StateDisk.open(file())).hasMessageContaining("berth service recover");
            assertThat(log()).hasBinaryContent(damaged);
            assertThat(recovered(sound))
                    .hasSize(JOBS)
                    .last()
                    .extracting(Job::restarts)
                    .isEqualTo(3);
            try (var store = new Store(file())) {
                assertThat(store.single(Backup.Mark.class)).isPresent();
            }
        }
    }

    @Test
    void aLastCommitThatWasCutShortIsNoDamage() throws IOException {
        byte[] log = logOfThreeCommits(_ -> {});
        log[log.length - FRAME - 100] ^= 1;
        Files.write(log(), log);
        try (var store = StateDisk.open(file())) {
            assertThat(store.job(new JobId(JOBS)).orElseThrow().restarts()).isEqualTo(2);
        }
    }

    @Test
    void afterACheckpointTheLogIsNotNeeded() throws IOException {
        byte[] log = logOfThreeCommits(Store::checkpoint);
        log[100] ^= 1;
        Files.write(log(), log);
        try (var store = StateDisk.open(file())) {
            assertThat(store.job(new JobId(JOBS)).orElseThrow().restarts()).isEqualTo(3);
        }
    }

    @Test
    void anEmptyDatabaseWithALogIsRefused() throws IOException {
        Files.write(log(), logOfThreeCommits(_ -> {}));
        Files.write(file(), new byte[0]);
        assertThatThrownBy(() -> StateDisk.open(file())).hasMessageContaining("missing or empty");
    }

    /** Leaves the database as a kill would, in its file and in {@link #sound}. */
    private byte[] logOfThreeCommits(Consumer<Store> then) throws IOException {
        byte[] log;
        try (var store = new Store(file())) {
            for (int restarts = 1; restarts <= 3; restarts++) {
                store.save(jobs.getLast().withRestarts(restarts), List.of());
                store.commit();
            }
            then.accept(store);
            log = Files.readAllBytes(log());
            sound = Files.readAllBytes(file());
        }
        Files.write(file(), sound);
        return log;
    }

    private Path log() {
        return WriteAheadLog.of(file());
    }

    private List<Job> recovered(byte[] damaged) throws IOException {
        Files.write(file(), damaged);
        Salvage.Result result = Salvage.recover(folder, "damaged-" + ++recoveries);
        assertThat(result.keptIn().resolve("jobs.db")).hasBinaryContent(damaged);
        try (var store = StateDisk.open(file())) {
            List<Job> saved = store.jobs(LongStream.rangeClosed(1, JOBS).boxed().toList());
            assertThat(result.ended()).isEqualTo(saved.size());
            return saved;
        }
    }

    private byte[] withNoise(int page) {
        byte[] noise = new byte[PAGE];
        new Random(page).nextBytes(noise);
        byte[] damaged = sound.clone();
        System.arraycopy(noise, 0, damaged, page * PAGE, PAGE);
        return damaged;
    }

    private int offsetOf(String text) {
        return new String(sound, StandardCharsets.ISO_8859_1).lastIndexOf(text);
    }

    private static Origin originOf(Job model, String key) {
        Origin origin = model.origin();
        return new Origin(key, origin.user(), origin.host(), origin.folder(), origin.session());
    }

    private Path file() {
        return folder.resolve("jobs.db");
    }
}

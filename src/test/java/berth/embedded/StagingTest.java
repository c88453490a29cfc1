package berth.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.embedded.store.Database;
import berth.embedded.store.JobTable;
import berth.embedded.store.Store;
import berth.model.Backdrop;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Ledger;
import berth.model.Memory;
import berth.model.Origin;
import berth.model.Reservation;
import berth.model.Share;
import berth.model.Upkeep;
import berth.model.User;
import berth.schedule.Controller;
import berth.site.SiteFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The backdrop over time, on a clock that the test owns. */
class StagingTest {
    private static final Instant BEGINNING = Instant.parse("2030-01-01T00:00:00Z");
    private static final User ANN = new User("ann", 1000, "ann", 1000);
    private static final String SITE = """
            version = 1
            [[nodes]]
            names = "n[1-6]"
            cpus = 8
            threads_per_core = 2
            memory = "8G"
            gpus = 4
            [[background_jobs]]
            nodes = "n[1-3]"
            cpus = 3
            time = "10"
            longest_time = "20"
            [[drains]]
            nodes = "n4"
            reason = "fan"
            [[reservations]]
            name = "course"
            nodes = "n5"
            time = "15"
            """;

    @TempDir
    Path folder;

    private Store store;
    private JobTable table;
    private Controller controller;
    private BackgroundJobs background;

    @BeforeEach
    void open() throws IOException {
        Database.loadLibrary(Lab.RELEASE.lib());
        store = new Store(folder.resolve("jobs.db"));
        startService(SITE, 0);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aJobHoldsWholeCoresAndAsMuchOfTheRest() {
        Share share = controller
                .job(new JobId(1))
                .orElseThrow()
                .allocation()
                .orElseThrow()
                .first();

        assertThat(share.cpus()).containsExactly(0, 1, 2, 3);
        assertThat(share.memory()).isEqualTo(new Memory(4096));
        assertThat(share.devices()).extracting(Device::index).containsExactly(0, 1);
    }

    @Test
    void eachJobCompletesAtItsLimitEvenIfNobodyLookedThen() {
        assertThat(background.nextAlarm()).contains(minute(10));

        background.endThoseDue(minute(17));
        commit();

        assertThat(busyNodes()).containsExactly("n3");
        assertThat(store.job(new JobId(2)).orElseThrow())
                .returns(JobState.COMPLETED, Job::state)
                .returns(minute(15), Job::ended);
        assertThat(background.nextAlarm()).contains(minute(20));
    }

    @Test
    void cancelledJobsReturnOnlyOnceTheirFullTimeIsOver() throws IOException {
        cancelAll();
        controller.setUpkeep(controller.upkeep().unreserved(_ -> true), minute(1));

        startService(SITE, 19);
        assertThat(busyNodes()).isEmpty();
        assertThat(controller.upkeep().reservations()).isEmpty();

        startService(SITE, 20);
        assertThat(busyNodes()).containsExactly("n1", "n2", "n3");
        assertThat(controller.upkeep().reservations())
                .extracting(Reservation::end)
                .containsExactly(minute(35));
    }

    @Test
    void aServiceThatStartsTheNextDayFindsItAllAfresh() throws IOException {
        startService(SITE, 1440);

        assertThat(controller.holding()).extracting(job -> job.id().number()).containsExactly(4L, 5L, 6L);
        assertThat(controller.upkeep().reservations())
                .extracting(Reservation::end)
                .containsExactly(minute(1455));
    }

    @Test
    void nothingReturnsWhileAUsersJobIsQueued() throws IOException {
        Job other = controller.job(new JobId(1)).orElseThrow();
        controller.submit(
                Job.submitted(
                        table.nextId(),
                        new Origin("own", ANN, "here", "/", 0),
                        other.request(),
                        other.demands(),
                        minute(1)),
                minute(1));

        startService(SITE, 1440);

        assertThat(busyNodes()).isEmpty();
    }

    @Test
    void theUsersDrainsAndResumesLastAndTheFilesChangesAreFollowed() throws IOException {
        controller.setUpkeep(
                controller
                        .upkeep()
                        .resumed(List.of("n4"))
                        .drained(List.of(new Upkeep.Drain("n1", false, "mine", ANN, minute(1)))),
                minute(1));

        startService(SITE, 1440);
        assertThat(controller.upkeep().drains()).extracting(Upkeep.Drain::node).containsExactly("n1");
        assertThat(busyNodes()).containsExactly("n2", "n3");

        startService(SITE.replace("\"n4\"", "\"n[1,4,6]\""), 1441);
        assertThat(controller.upkeep().drains())
                .extracting(drain -> drain.node() + " " + drain.reason())
                .containsExactly("n1 mine", "n6 fan");

        startService(SITE, 1442);
        assertThat(controller.upkeep().drains()).extracting(Upkeep.Drain::node).containsExactly("n1");
    }

    @Test
    void otherJobsInTheFileAreSetAsSoonAsTheQueueIsEmpty() throws IOException {
        String edited = SITE.replace("\"n[1-3]\"", "\"n6\"");
        startService(edited, 1);
        assertThat(busyNodes()).containsExactly("n1", "n2", "n3");

        cancelAll();
        startService(edited, 2);

        assertThat(busyNodes()).containsExactly("n6");
    }

    private void startService(String site, int minute) throws IOException {
        Upkeep upkeep = Upkeep.NONE;
        if (controller != null) {
            commit();
            upkeep = controller.upkeep();
        }
        table = new JobTable(store, store.unfinished(), new JobId(1));
        controller = new Controller(
                SiteFile.read(Files.writeString(folder.resolve("site.toml"), site)),
                upkeep,
                Ledger.EMPTY,
                store.unfinished(),
                table,
                minute(minute));
        background = new BackgroundJobs(controller);
        background.endThoseDue(minute(minute));
        new Staging(store, table, controller, "here").stage(minute(minute));
        commit();
    }

    private void cancelAll() {
        List.copyOf(controller.holding()).forEach(job -> controller.put(job.cancelled(minute(1)), minute(1)));
        commit();
        background.endThoseDue(minute(1));
        commit();
    }

    /** What is left of a turn goes to the shepherds and the sampler. */
    private void commit() {
        assertThat(background.takeOwn(table.commit()).changes()).noneMatch(change -> Backdrop.includes(change.after()));
    }

    private List<String> busyNodes() {
        return controller.holding().stream()
                .flatMap(job -> job.allocation().orElseThrow().nodes().stream())
                .toList();
    }

    private static Instant minute(int minute) {
        return BEGINNING.plus(Duration.ofMinutes(minute));
    }
}

package berth.cluster.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import berth.device.Card;
import berth.device.Inventory;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Sweep;
import berth.model.Device;
import berth.model.JobId;
import berth.model.Memory;
import berth.os.proc.Families;
import berth.usage.Gauges;
import berth.usage.Series;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleFileTest {
    private static final Instant START = Instant.parse("2030-01-20T12:00:00Z");
    private static final Post POST =
            new Post("12_3", new JobId(15), 0, "n1.hpc", START, 4, new Memory(4096), 1, 0, null);
    private static final List<Card> CARDS = IntStream.range(0, 2)
            .mapToObj(index -> Card.of(Device.of("gpu" + index, index, "a100", Device.Maker.NVIDIA), "A100", "test"))
            .toList();

    @TempDir
    Path folder;

    private final NodeRecorder recorder = new NodeRecorder(POST, OwnGpus.of("1", "1"));

    @Test
    void onlyTheJobsOwnGpuIsRecorded() {
        SampleFile read = SampleFile.read(bytes(at(1, 80)), true).orElseThrow();

        assertThat(read.post()).isEqualTo(POST);
        assertThat(read.recording().gpus()).singleElement().satisfies(gpu -> {
            assertThat(gpu.device().id()).isEqualTo("gpu1");
            assertThat(gpu.gauges().utilisation().series().points())
                    .extracting(Series.Point::mean)
                    .containsExactly(80.0);
        });
    }

    @Test
    void onASharedGpuOnlyTheJobsOwnMemoryIsRecorded() {
        var post = new Post("12", new JobId(12), 0, "n1", START, 1, Memory.NONE, 1, 2, null);
        var sharer = new NodeRecorder(post, OwnGpus.of("0", "0"));
        Reading both = Reading.of("gpu0", Map.of(Metric.UTILISATION, 99.0, Metric.MEMORY_USED, 3e9))
                .withClientsKnown(true)
                .withClients(List.of(
                        new Reading.Client(7, 1_000_000_000L, List.of()),
                        new Reading.Client(8, 2_000_000_000L, List.of())));
        sharer.addProcesses(START.plusSeconds(1), new Families.Use(Set.of(7L), Duration.ZERO, 1));
        sharer.addSweep(
                new Sweep(START.plusSeconds(1), new Inventory(CARDS, List.of()), Map.of("gpu0", both)),
                _ -> Duration.ofSeconds(6));
        Gauges gauges = sharer.recording(START.plusSeconds(1)).gpus().getFirst().gauges();

        assertThat(gauges.memory().peak()).isEqualTo(1e9);
        assertThat(gauges.utilisation()).isNull();
    }

    @Test
    void betweenSavesOnlyTheLatestSampleIsWritten() throws IOException {
        var writer = new SampleWriter(folder, SampleName.of(POST));
        for (int second = 600; second <= 606; second += 3) {
            SampleFile samples = at(second, second - 590);
            writer.offer(samples.moment(), samples.recording().reached(), () -> samples);
        }
        SampleFile read = SampleFile.read(Files.readAllBytes(folder.resolve("12_3.0.n1.hpc")), true)
                .orElseThrow();

        assertThat(read.recording().reached()).hasSeconds(600);
        assertThat(read.moment().gpus().getFirst().reading().value(Metric.UTILISATION))
                .contains(16.0);
        assertThat(folder.toFile().list()).hasSize(1);
    }

    @Test
    void aLatestSampleThatIsHalfWrittenCostsNothingElse() {
        byte[] bytes = bytes(at(1, 80));
        bytes[SampleFile.MOMENT_OFFSET + 40]++;
        SampleFile read = SampleFile.read(bytes, true).orElseThrow();

        assertThat(read.moment()).isNull();
        assertThat(read.recording().gpus()).hasSize(1);
    }

    @Test
    void damageAndOtherVersionsAreNoError() {
        byte[] whole = bytes(at(1, 80));
        var random = new Random(1);
        for (int round = 0; round < 500; round++) {
            byte[] damaged = Arrays.copyOf(whole, round % 2 == 0 ? whole.length : 1 + random.nextInt(whole.length));
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            assertThatCode(() -> SampleFile.read(damaged, true)).doesNotThrowAnyException();
        }
        whole[SampleFile.MOMENT_OFFSET - 2] = '2';
        assertThat(SampleFile.read(whole, false)).isEmpty();
    }

    @Test
    void theOldestFilesGoAndOthersAreLeftAlone() throws IOException {
        Map<String, Integer> daysOld = Map.of("1.0.n", 1, "2.0.n", 2, "3.0.n", 3, "draft-4.0.n", 100, "notes", 100);
        for (var file : daysOld.entrySet()) {
            Files.setLastModifiedTime(
                    Files.write(folder.resolve(file.getKey()), new byte[10]),
                    FileTime.from(START.minus(Duration.ofDays(file.getValue()))));
        }
        new Retention(Duration.ofDays(90), 10, 1000).pruneIfDue(folder, START);
        assertThat(folder.toFile().list()).containsOnly("1.0.n", "2.0.n", "3.0.n", "notes", "pruned");
        new Retention(Duration.ofDays(90), 1, 1000).pruneIfDue(folder, START.plusSeconds(60));
        new Retention(Duration.ofDays(90), 2, 1000).pruneIfDue(folder, START.plusSeconds(3600));
        assertThat(folder.toFile().list()).containsOnly("1.0.n", "2.0.n", "notes", "pruned");
        new Retention(Duration.ofDays(90), 10, 15).pruneIfDue(folder, START.plusSeconds(7200));
        assertThat(folder.toFile().list()).containsOnly("1.0.n", "notes", "pruned");
    }

    private SampleFile at(int second, double utilisation) {
        Instant now = START.plusSeconds(second);
        Map<String, Reading> readings = Map.of(
                "gpu0", Reading.of("gpu0", Map.of(Metric.UTILISATION, 1.0)),
                "gpu1", Reading.of("gpu1", Map.of(Metric.UTILISATION, utilisation)));
        recorder.addSweep(new Sweep(now, new Inventory(CARDS, List.of()), readings), _ -> Duration.ofSeconds(6));
        return new SampleFile(recorder.moment(now), POST, recorder.recording(now), null);
    }

    private static byte[] bytes(SampleFile samples) {
        return samples.bytes(SampleFile.roomFor(samples.moment()));
    }
}

package berth.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Reading;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.NodeList;
import berth.engine.Survey;
import berth.model.Device;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ScrapeTest {
    private static final Card CARD = Card.of(Device.of("card", 0, "pvc", Device.Maker.INTEL), "Max", "a test");

    @Test
    void aDeviceThatJobsShareIsCountedOnceAndNonsenseIsNoReading() {
        Reading reading = Reading.of(
                        "card", Map.of(Metric.POWER, 70.0, Metric.TEMPERATURE, Double.NaN, Metric.ENERGY, -1.0))
                .withTiles(List.of(Map.of(), Map.of(Metric.UTILISATION, 50.0)));
        List<Survey.Holder> holders =
                List.of(new Survey.Holder("1", "😀".repeat(500), "ada", 2), new Survey.Holder("2", "b", "bob", 1));

        assertThat(series(List.of(new Survey.Entry("n", CARD, reading, holders, List.of(), List.of(), List.of())), 0))
                .contains(
                        "berth_device_power_watts{device=\"0\",node=\"n\"} 70.0",
                        "berth_tile_utilisation_ratio{device=\"0\",node=\"n\",tile=\"1\"} 0.5",
                        "berth_device_held_shards{device=\"0\",job_id=\"1\",node=\"n\",user=\"ada\"} 2.0")
                .anyMatch(line -> line.contains("job_name=\"" + "😀".repeat(100) + "\""))
                .noneMatch(line -> line.matches(".*(temperature|energy|tile=\"0\"|scheduler).*"));
    }

    @Test
    void aVeryLongQueueIsCountedAndNotRead() {
        assertThat(series(List.of(), JobQuery.LARGEST_PAGE + 1))
                .containsExactly(
                        "berth_queue_entries{state=\"pending\"} 10001.0",
                        "berth_queue_entries{state=\"running\"} 10001.0");
    }

    private static List<String> series(List<Survey.Entry> devices, long entries) {
        var scrape = new Scrape(
                () -> new Survey(Instant.EPOCH, false, devices, List.of()),
                () -> new NodeList(Instant.EPOCH, false, List.of()),
                query -> {
                    assertThat(query.limit()).isZero();
                    return new JobPage(Instant.EPOCH, List.of(), entries, List.of());
                },
                Optional::empty);
        return new String(scrape.text(), UTF_8)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }
}

package berth.usage;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Reading;
import berth.json.Json;
import berth.model.Device;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;

/** Cards and readings for the tests of recording. */
final class Samples {
    static final Duration TRUST = Duration.ofSeconds(5);
    static final double GIB = 1L << 30;

    private Samples() {}

    static Card card(int index) {
        return Card.of(Device.of("gpu" + index, index, "a100", Device.Maker.NVIDIA), "A100", "test");
    }

    static Recorder recorder(int gpus) {
        return new Recorder(Recording.blank(IntStream.range(0, gpus)
                .mapToObj(index -> GpuUse.unmeasured("box", card(index).device(), false))
                .toList()));
    }

    static Observation seen(int gpu, Map<Metric, Double> values) {
        return Observation.ofWhole(card(gpu), Reading.of("gpu" + gpu, values), TRUST);
    }

    /** As another service would find it on the disk. */
    static Recording stored(Recording recording) {
        return Json.read(Json.write(recording.withSeries(Map.of())), Recording.class)
                .withSeries(SeriesFormat.read(SeriesFormat.write(recording.series())));
    }
}

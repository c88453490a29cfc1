package berth.cli.top;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Reading;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Device;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.view.text.Screen;
import berth.view.text.Scrollback;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Made-up devices and jobs. */
final class Scenes {
    static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
    static final Scene EMPTY = Scene.initial(Duration.ofSeconds(1), ZoneOffset.UTC, null);

    private Scenes() {}

    static Area area(int width, int height) {
        return new Area(new Screen(width, false, true), height);
    }

    static List<String> lines(Scene scene, Area area) {
        return new WholeScreen(scene, area)
                .draw().stream().map(row -> row.text().stripTrailing()).toList();
    }

    static Survey survey(Instant taken, Survey.Entry... devices) {
        return new Survey(taken, false, List.of(devices), List.of());
    }

    static Survey.Entry device(int index, Map<Metric, Double> values) {
        Card card = Card.of(Device.of("gpu" + index, index, "a100", Device.Maker.NVIDIA), "NVIDIA A100", "test");
        return new Survey.Entry("box", card, Reading.of(card.id(), values), List.of(), List.of(), List.of(), List.of());
    }

    static Overview running(Overview.Entry... jobs) {
        return new Overview(NOW, List.of(jobs), jobs.length, List.of(), 0);
    }

    static Overview.Entry job(int number, String name) {
        var id = new JobId(number);
        var output = new JobStatus.Output("/" + name + ".out", "/" + name + ".err", Instant.EPOCH);
        return new Overview.Entry(
                id,
                JobRef.of(id),
                new JobStatus(id.toString(), JobState.RUNNING, 0, null, null, null, output, null),
                name,
                "user",
                "main",
                NOW.minusSeconds(90),
                TimeLimit.UNLIMITED,
                new Overview.Size(4, new Memory(8192), 1, 0),
                new Overview.Load(3.5, 1L << 30));
    }

    static Scrollback.Lines log(String text) {
        var scrollback = new Scrollback();
        scrollback.add(Text.encode(text));
        return scrollback.lines();
    }
}

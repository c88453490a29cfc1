package berth.cli.top;

import static berth.cli.top.Scenes.*;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Metric;
import berth.device.Reading;
import berth.device.Symptom;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Outage;
import berth.view.text.Row;
import berth.view.text.Screen;
import berth.view.text.Widths;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WholeScreenTest {
    private static final List<String> HOSTILE = List.of(
            "train",
            " ",
            "訓練",
            "e\u0301",
            "\u2705",
            "\uD83D\uDE80",
            "\033[2J",
            "\033]0;x\007",
            "\r",
            "\n",
            "\t",
            "\u009b",
            "\u202e",
            "\u2028",
            "\udcff",
            "$1\\",
            "%s",
            "x".repeat(300));

    @Property(tries = 300, seed = "1")
    void nothingLeavesTheScreenOrReachesItButText(@ForAll long seed) {
        var random = new Random(seed);
        Scene scene = anyScene(random);
        for (int i = 0; i < 8; i++) {
            int most = random.nextBoolean() ? 50 : 300;
            var screen = new Screen(1 + random.nextInt(most), random.nextBoolean(), random.nextBoolean());
            var area = new Area(screen, 1 + random.nextInt(most / 3));
            scene = Controls.press(scene, List.of(Key.values()).get(random.nextInt(Key.values().length)), area);
            if (scene.page() instanceof Page.Log log) {
                scene = scene.withPage(log.withLines(log(words(random, 200))));
            }
            assertThat(new WholeScreen(scene, area).draw())
                    .hasSize(area.height())
                    .allSatisfy(row -> {
                        String shown =
                                row.paint(screen).replaceAll(screen.colour() ? "\033\\[\\d+m" : "\033\\[[07]m", "");
                        assertThat(Widths.of(shown)).isLessThanOrEqualTo(area.width());
                        assertThat(shown).matches(screen.unicode() ? "[^\\p{C}\\p{Zl}]*" : "[ -~]*");
                    });
        }
    }

    @Property(tries = 200, seed = "2")
    void theSelectedJobIsInSightFromFortyByTenUp(@ForAll long seed) {
        var random = new Random(seed);
        Scene scene = anyScene(random).selecting(random.nextInt(60));
        List<Row> rows = new WholeScreen(scene, area(40 + random.nextInt(100), 10 + random.nextInt(30))).draw();
        assertThat(rows.stream().filter(Row::highlighted).map(row -> row.text().split(" ", -1)[0]))
                .containsExactlyElementsOf(
                        scene.selection().map(job -> job.status().name()).stream()
                                .toList());
    }

    @Test
    void aMissingReadingIsNeverDrawnAsZero() {
        Scene scene = EMPTY.after(survey(NOW, device(0, Map.of())));
        assertThat(String.join("\n", lines(scene, area(80, 24))))
                .contains("GPU    -", "MEM -")
                .doesNotContain("0%", "─", "⢀");
    }

    @ParameterizedTest
    @CsvSource({"4,80,24", "4,100,30", "8,100,30", "8,160,40"})
    void eachDeviceHasAPanelOnACommonTerminalAndTheirPageIsFull(int count, int width, int height) {
        Scene scene = EMPTY.after(survey(
                NOW,
                IntStream.range(0, count)
                        .mapToObj(i -> device(i, Map.of(Metric.UTILISATION, 90.0)))
                        .toArray(Survey.Entry[]::new)));
        Area area = area(width, height);
        List<String> page = lines(Controls.press(scene, Key.DEVICES, area), area);
        for (List<String> lines : List.of(lines(scene, area), page)) {
            assertThat(String.join("\n", lines).split("GPU  90%")).hasSize(count + 1);
        }
        assertThat(page.subList(height - 5, height)).anyMatch(line -> line.endsWith("now"));
    }

    @Test
    void thousandsOfSimulatedDevicesAreSummedAndCanBeScrolledThrough() {
        List<Survey.Entry> devices =
                IntStream.range(0, 4000).mapToObj(i -> device(i, Map.of())).toList();
        Scene scene = EMPTY.after(new Survey(NOW, true, devices, List.of()));
        Area area = area(80, 24);
        assertThat(lines(scene, area))
                .contains("4000 simulated GPUs: 4000 free")
                .anyMatch(line -> line.matches("simulated a100 +4000 +0 .* 4000 +0"))
                .noneMatch(line -> line.contains("UTIL"));
        Scene last = Controls.press(Controls.press(scene, Key.DEVICES, area), Key.LAST, area);
        assertThat(lines(last, area).get(22)).matches("3999 +simulated a100 +free");
    }

    private static Scene anyScene(Random random) {
        int count = List.of(0, 1, 2, 8, 100).get(random.nextInt(5));
        boolean simulated = random.nextInt(4) == 0;
        Scene scene = EMPTY;
        for (int second = 0; second < 2; second++) {
            List<Survey.Entry> devices = IntStream.range(0, count)
                    .mapToObj(i -> anyDevice(i, random))
                    .toList();
            scene = scene.after(new Survey(NOW.plusSeconds(second), simulated, devices, List.of(words(random, 2))));
        }
        List<Overview.Entry> jobs = IntStream.range(0, random.nextInt(60))
                .mapToObj(i -> job(i + 1, words(random, 3)).withUser(words(random, 2)))
                .toList();
        int running = random.nextInt(jobs.size() + 1);
        return scene.after(
                new Overview(NOW, jobs.subList(0, running), running, jobs.subList(running, jobs.size()), 100_000));
    }

    private static Survey.Entry anyDevice(int index, Random random) {
        var values = new EnumMap<Metric, Double>(Metric.class);
        Stream.of(Metric.values())
                .filter(_ -> random.nextInt(4) > 0)
                .forEach(metric -> values.put(metric, Math.floor(Math.pow(10, random.nextDouble(-1, 4)))));
        Survey.Entry plain = device(index, values);
        var client = new Reading.Client(index, null, List.of());
        return new Survey.Entry(
                plain.node(),
                plain.card().withModel(words(random, 2)),
                plain.reading(),
                some(random, new Survey.Holder("1", words(random, 3), words(random, 1), 0)),
                some(random, new Survey.Occupant(client, words(random, 3), null, null, true)),
                some(random, new Outage("box", plain.card().id(), Outage.Cause.DRAINED, words(random, 3), NOW)),
                some(random, new Symptom(Symptom.Check.TEMPERATURE, Symptom.Grade.WARNING, words(random, 3))));
    }

    private static <T> List<T> some(Random random, T item) {
        return Collections.nCopies(random.nextInt(3), item);
    }

    private static String words(Random random, int count) {
        return random.ints(count, 0, HOSTILE.size()).mapToObj(HOSTILE::get).collect(joining());
    }
}

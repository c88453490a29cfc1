package berth.cli.device;

import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Quantities;
import berth.device.Reading;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.model.Outage;
import berth.view.device.DevicesJson;
import berth.view.text.Cell;
import berth.view.text.Column;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The cells that several tables have. */
public final class DeviceCells {
    private static final Pattern MAKERS_NAME =
            Pattern.compile("^(NVIDIA|AMD|Intel(\\(R\\))?( Data Center GPU)?) (?=\\S)|\\((R|TM)\\)");

    private DeviceCells() {}

    static Column<Entry> labels(ChosenDevices chosen) {
        return Column.left("DEV", entry -> Cell.of(chosen.label(entry)));
    }

    static Column<Entry> models(ChosenDevices chosen) {
        Column<Entry> models = Column.left("MODEL", entry -> Cell.of(model(entry.card(), chosen.simulated())));
        return chosen.simulated() ? models : models.clippedTo("A100 MIG 3g.20gb".length());
    }

    static Cell value(Map<Metric, Double> values, Metric metric) {
        return Cell.of(Optional.ofNullable(values.get(metric)).map(value -> Quantities.of(metric, value)));
    }

    /** "71/700 W". */
    public static Cell power(Reading reading) {
        Optional<Double> cap = reading.value(Metric.POWER_CAP);
        if (cap.isEmpty()) {
            return value(reading.values(), Metric.POWER);
        }
        String draw = reading.value(Metric.POWER)
                .map(watts -> Long.toString(Math.round(watts)))
                .orElse("-");
        return Cell.of(draw + "/" + Quantities.watts(cap.get()));
    }

    /** "6.0/80.0 GB". */
    public static Cell memory(Entry entry) {
        if (entry.card().sharesHostMemory()) {
            return Cell.of("shared with host");
        }
        Optional<Double> total = entry.reading()
                .value(Metric.MEMORY_TOTAL)
                .or(() -> Optional.ofNullable(DevicesJson.memoryBytes(entry.card()))
                        .map(Long::doubleValue));
        if (total.isEmpty()) {
            return value(entry.reading().values(), Metric.MEMORY_USED);
        }
        return Cell.of(entry.reading()
                .value(Metric.MEMORY_USED)
                .map(used -> Quantities.bytes(used, "/", total.get()))
                .orElse("-/" + Quantities.bytes(total.get())));
    }

    /** The processes that compute on it without a right to: those of no job, and those of a job that was not given it. */
    public static Stream<Survey.Occupant> intruders(Entry entry) {
        boolean occupied = entry.outages().stream().anyMatch(outage -> outage.cause() == Outage.Cause.OCCUPIED);
        return entry.occupants().stream()
                .filter(Survey.Occupant::computing)
                .filter(process -> process.job() == null
                        || (occupied
                                && entry.holders().stream()
                                        .noneMatch(holder -> holder.job().equals(process.job()))));
    }

    /** Without its maker's name. */
    public static String model(Card card, boolean simulated) {
        if (simulated) {
            return "simulated " + requireNonNullElse(card.device().type(), "GPU");
        }
        String model = MAKERS_NAME.matcher(card.model()).replaceAll("");
        // An instance's size says more than its GPU's variant, and must not be what a narrow screen cuts.
        return card.parent() == null ? model : model.replaceFirst("[- ].* MIG ", " MIG ");
    }
}

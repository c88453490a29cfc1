package berth.cli.top;

import static java.util.stream.Collectors.joining;

import berth.cli.device.DeviceCells;
import berth.device.Metric;
import berth.device.Quantities;
import berth.device.Symptom;
import berth.engine.Survey;
import berth.model.Outage;
import berth.view.device.DeviceState;
import berth.view.text.Cell;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A device's facts, as each view of it words them. */
final class DeviceFacts {
    static final Tint UTILISATION_TINT = Tint.GREEN;
    static final Tint MEMORY_TINT = Tint.CYAN;

    private DeviceFacts() {}

    static Optional<Double> utilisation(Survey.Entry device) {
        return device.reading().value(Metric.UTILISATION);
    }

    static Optional<Double> memoryPercent(Survey.Entry device) {
        return device.reading()
                .value(Metric.MEMORY_USED)
                .flatMap(used -> memoryTotal(device).map(total -> 100 * used / total));
    }

    static Optional<Double> memoryTotal(Survey.Entry device) {
        return device.reading().value(Metric.MEMORY_TOTAL).filter(total -> total > 0);
    }

    /** Of those that tell it. */
    static Optional<Double> meanUtilisation(List<Survey.Entry> devices) {
        return devices.stream()
                .flatMap(device -> utilisation(device).stream())
                .mapToDouble(value -> value)
                .average()
                .stream()
                .boxed()
                .findFirst();
    }

    /** Of those that tell it. */
    static Optional<Double> sum(List<Survey.Entry> devices, Metric metric) {
        return devices.stream()
                .flatMap(device -> device.reading().value(metric).stream())
                .reduce(Double::sum);
    }

    /** Always four wide, so that what follows it stays put. */
    static Cell percent(Optional<Double> value) {
        return aligned(Cell.of(value.map(Quantities::percent)), 4);
    }

    static Cell memory(Survey.Entry device) {
        int widest = memoryTotal(device)
                .map(total -> Quantities.bytes(total, "/", total).length())
                .orElse(0);
        return aligned(DeviceCells.memory(device), widest);
    }

    static Cell temperature(Survey.Entry device) {
        Cell cell = Cell.of(device.reading().value(Metric.TEMPERATURE).map(Quantities::celsius));
        boolean hot = warnings(device).anyMatch(symptom -> symptom.check() == Symptom.Check.TEMPERATURE);
        return hot ? cell.tinted(Tint.YELLOW) : cell;
    }

    static Cell power(Survey.Entry device) {
        return aligned(DeviceCells.power(device.reading()), "100/700 W".length());
    }

    /** Without its maker's name. */
    static String model(Survey.Entry device, boolean simulated) {
        return DeviceCells.model(device.card(), simulated);
    }

    static Optional<String> soleModel(List<Survey.Entry> devices) {
        boolean alike =
                devices.stream().map(device -> device.card().model()).distinct().count() == 1;
        return alike ? Optional.of(model(devices.getFirst(), false)) : Optional.empty();
    }

    /** As in {@link DeviceState}, a late reading is no outage to speak of while a job holds the device. */
    static Optional<Outage> outage(Survey.Entry device) {
        return device.outages().stream()
                .filter(outage -> outage.cause() != Outage.Cause.UNCHECKED
                        || device.holders().isEmpty())
                .findFirst();
    }

    static Stream<Symptom> warnings(Survey.Entry device) {
        return device.health().stream().filter(symptom -> symptom.grade() == Symptom.Grade.WARNING);
    }

    static Stream<Survey.Occupant> outsiders(Survey.Entry device) {
        return device.occupants().stream().filter(occupant -> occupant.job() == null);
    }

    static boolean isFree(Survey.Entry device) {
        return device.holders().isEmpty() && outage(device).isEmpty();
    }

    /** Who is on it, and why nobody else may be. */
    static Cell use(Survey.Entry device, boolean withUser) {
        Cell state = DeviceState.of(device).cell();
        List<Survey.Holder> holders = device.holders();
        if (holders.isEmpty()) {
            return DeviceCells.intruders(device)
                    .filter(process -> process.job() != null)
                    .findFirst()
                    .map(process -> new Cell(
                            state.text() + ", job " + process.job()
                                    + (withUser && process.user() != null ? " (" + process.user() + ")" : ""),
                            state.tint()))
                    .orElse(isFree(device) ? new Cell("free", Tint.DIM) : state);
        }
        Survey.Holder first = holders.getFirst();
        String jobs = holders.size() == 1
                ? "job " + first.job() + " " + first.name() + (withUser ? " (" + first.user() + ")" : "")
                : holders.stream().map(Survey.Holder::job).collect(joining(", ", "jobs ", ""));
        return outage(device).isEmpty() ? Cell.of(jobs) : new Cell(state.text() + ", " + jobs, state.tint());
    }

    /** "3", or "gpu01:3" where there are several nodes. */
    static Function<Survey.Entry, String> labels(List<Survey.Entry> devices) {
        boolean oneNode = devices.isEmpty()
                || devices.getFirst().node().equals(devices.getLast().node());
        return device ->
                (oneNode ? "" : device.node() + ":") + device.card().device().index();
    }

    private static Cell aligned(Cell cell, int columns) {
        return new Cell(Widths.alignRight(cell.text(), columns), cell.tint());
    }
}

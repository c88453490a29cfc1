package berth.cli.top;

import berth.device.Quantities;
import berth.engine.Survey;
import berth.view.device.DeviceState;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Tint;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is wrong with devices, and who is on them without a job. */
record DeviceListings(List<Survey.Entry> devices) {
    record Notice(String device, Cell kind, String reason) {}

    record Outsider(String device, Survey.Occupant process) {}

    /** Outages come before warnings. */
    Listing<Notice> notices() {
        Function<Survey.Entry, String> label = DeviceFacts.labels(devices);
        Stream<Notice> outages = devices.stream()
                .flatMap(device -> DeviceFacts.outage(device).stream()
                        .map(outage -> new Notice(
                                label.apply(device), DeviceState.of(device).cell(), outage.reason())));
        Stream<Notice> warnings = devices.stream()
                .flatMap(device -> DeviceFacts.warnings(device)
                        .map(symptom ->
                                new Notice(label.apply(device), new Cell("warning", Tint.YELLOW), symptom.detail())));
        return Listing.of(
                List.of(
                        Column.left("NOTICE ", notice -> Cell.of("GPU " + notice.device)),
                        Column.left("STATE", Notice::kind),
                        Column.<Notice>left("WHY", notice -> Cell.of(notice.reason))
                                .clippedTo(10)),
                Stream.concat(outages, warnings).toList());
    }

    /** Those that compute come first. The others, such as a display server, are dim. */
    Listing<Outsider> outsiders() {
        Function<Survey.Entry, String> label = DeviceFacts.labels(devices);
        List<Outsider> outsiders = devices.stream()
                .flatMap(device ->
                        DeviceFacts.outsiders(device).map(occupant -> new Outsider(label.apply(device), occupant)))
                .sorted(Comparator.comparing(outsider -> !outsider.process.computing()))
                .toList();
        return Listing.of(
                List.of(
                        Column.left("OUTSIDE", fact(outsider -> "GPU " + outsider.device)),
                        Column.right(
                                "PID",
                                fact(outsider ->
                                        Long.toString(outsider.process.client().pid()))),
                        Column.left("USER", fact(outsider -> outsider.process.user()))
                                .clippedTo(8)
                                .droppable(1),
                        Column.right("GPU MEM", fact(DeviceListings::memory)),
                        Column.left("COMMAND", fact(outsider -> outsider.process.command()))
                                .clippedTo(10)),
                outsiders);
    }

    private static Function<Outsider, Cell> fact(Function<Outsider, @Nullable String> text) {
        return outsider -> {
            Cell cell = Cell.of(text.apply(outsider));
            return outsider.process.computing() ? cell : cell.tinted(Tint.DIM);
        };
    }

    private static @Nullable String memory(Outsider outsider) {
        Long bytes = outsider.process.client().memoryBytes();
        return bytes == null ? null : Quantities.bytes(bytes);
    }
}

package berth.cli.device;

import static java.util.Objects.requireNonNullElse;

import berth.device.Quantities;
import berth.device.Reading;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Occupant;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The processes that have a device open. */
record ProcessView(ChosenDevices chosen) implements View {
    record Document(Instant taken, boolean simulated, List<Item> devices, List<String> notes) {}

    /** {@code processes} is null where they cannot be listed. */
    record Item(String node, int index, String id, @Nullable List<Client> processes) {}

    record Client(
            long pid,
            @Nullable String user,
            @Nullable String command,
            @Nullable String job,
            @Nullable Long memoryBytes,
            @Nullable List<String> engines,
            boolean computing) {}

    private record Row(String device, Client client) {}

    @Override
    public String text(Screen screen) {
        if (chosen.simulated()) {
            return "Simulated devices, which no process can open\n";
        }
        List<Row> rows = chosen.devices().stream()
                .flatMap(entry -> clients(entry).stream().map(client -> new Row(chosen.label(entry), client)))
                .toList();
        return new Table<Row>(List.of(
                        Column.left("DEV", row -> Cell.of(row.device())),
                        Column.right(
                                "PID", row -> Cell.of(Long.toString(row.client().pid()))),
                        Column.<Row>left("USER", row -> Cell.of(row.client().user()))
                                .clippedTo(8)
                                .droppable(2),
                        Column.<Row>right("MEMORY", row -> memory(row.client())).droppable(1),
                        Column.<Row>left("ENGINES", row -> engines(row.client()))
                                .droppable(3),
                        Column.left("JOB", row -> job(row.client())),
                        Column.<Row>left("COMMAND", row -> Cell.of(row.client().command()))
                                .clippedTo(Math.min(16, screen.width() / 5))))
                .render(rows, screen);
    }

    @Override
    public Document json() {
        Survey survey = chosen.survey();
        List<Item> items = chosen.devices().stream()
                .map(entry -> new Item(
                        entry.node(),
                        entry.card().device().index(),
                        entry.card().id(),
                        entry.reading().clientsKnown() ? clients(entry) : null))
                .toList();
        return new Document(survey.taken(), survey.simulated(), items, survey.notes());
    }

    @Override
    public List<String> remarks() {
        var remarks = new ArrayList<String>();
        List<Entry> unlisted = chosen.devices().stream()
                .filter(entry -> !chosen.simulated() && !entry.reading().clientsKnown())
                .toList();
        ChosenDevices.grouped(unlisted, ProcessView::whyUnlisted)
                .forEach((why, entries) -> remarks.add(
                        "the processes on %s cannot be listed: %s".formatted(chosen.subject(entries), why)));
        if (chosen.devices().stream()
                .flatMap(entry -> entry.occupants().stream())
                .anyMatch(occupant -> occupant.command() == null)) {
            remarks.add("a process with no command cannot be seen from here; in a container, its PID is the host's");
        }
        return remarks;
    }

    private static String whyUnlisted(Entry entry) {
        List<String> faults = entry.reading().faults();
        return faults.isEmpty() ? entry.card().source() + " does not tell them" : faults.getFirst();
    }

    /** Those with the most memory first. */
    private static List<Client> clients(Entry entry) {
        return entry.occupants().stream()
                .map(ProcessView::client)
                .sorted(Comparator.comparingLong((Client client) -> -requireNonNullElse(client.memoryBytes(), 0L))
                        .thenComparingLong(Client::pid))
                .toList();
    }

    private static Client client(Occupant occupant) {
        Reading.Client client = occupant.client();
        return new Client(
                client.pid(),
                occupant.user(),
                occupant.command(),
                occupant.job(),
                client.memoryBytes(),
                client.engines().isEmpty() ? null : client.engines(),
                occupant.computing());
    }

    private static Cell memory(Client client) {
        return Cell.of(Optional.ofNullable(client.memoryBytes()).map(Quantities::bytes));
    }

    private static Cell engines(Client client) {
        return Cell.of(Optional.ofNullable(client.engines()).map(engines -> String.join(",", engines)));
    }

    private static Cell job(Client client) {
        if (client.job() != null) {
            return Cell.of(client.job());
        }
        return client.computing() ? new Cell("outside", Tint.YELLOW) : new Cell("none", Tint.DIM);
    }
}

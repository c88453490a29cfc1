package berth.cli.pin;

import static java.util.stream.Collectors.joining;

import berth.model.Caller;
import berth.model.CpuLists;
import berth.model.Text;
import berth.pin.Launcher;
import berth.pin.MpiSetting;
import berth.pin.Pinning;
import berth.pin.Pinning.Place;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan for people to read. */
final class PlanText {
    private PlanText() {}

    static String page(Pinning pinning, MemoryPolicy memory, Caller caller) {
        List<Place> places = pinning.places();
        var columns = new ArrayList<Column<Place>>();
        columns.add(number("RANK", place -> place.seat().rank()));
        columns.add(number(
                "DEVICE",
                place -> cellOf(place).map(cell -> cell.device().index()).orElse(null)));
        if (places.stream().anyMatch(place -> tileOf(place).isPresent())) {
            columns.add(number("TILE", place -> tileOf(place).orElse(null)));
        }
        columns.add(number("NUMA", Place::home));
        columns.add(Column.left("CPUS", place -> list(place.seat().cpus())));
        columns.add(Column.left("MEMORY", place -> list(memory.domains(place.seat()))));
        columns.add(Column.right(
                "THREADS",
                place -> Cell.of(caller.variable(Pinning.THREADS).orElse(Integer.toString(place.threads())))));
        columns.add(Column.left("MASK", place -> place.masks().isEmpty() ? Cell.MISSING : Cell.of(assignments(place))));

        Screen screen = Screen.of(caller);
        var settings = new Table<MpiSetting>(List.of(
                Column.left("MPI SETTING", setting -> Cell.of(setting.name() + "=" + setting.value())),
                Column.left(
                        "NOW",
                        setting -> Cell.of(caller.variable(setting.name()).orElse("unset"))),
                Column.left("WHY IT STILL MATTERS", setting -> Cell.of(setting.reason()))));
        return Stream.of(
                        title(pinning) + "\n",
                        new Table<>(columns).render(places, screen),
                        pinning.notes().stream().map(note -> note + "\n").collect(joining()),
                        settings.render(pinning.mpiSettings(), screen))
                .filter(part -> !part.isEmpty())
                .collect(joining("\n"));
    }

    /** "bgi1001 (simulated): 8 ranks, by tile". */
    static String title(Pinning pinning) {
        Launcher launcher = pinning.rank().launcher();
        String cells =
                cellOf(pinning.own()).isEmpty() ? "" : tileOf(pinning.own()).isPresent() ? ", by tile" : ", by device";
        return node(pinning) + ": " + Text.count(pinning.ranks(), "rank")
                + (launcher == null ? "" : " under " + launcher.title()) + cells
                + (pinning.masked() ? "" : ", with no mask");
    }

    /** This rank's place in a line, and from the first rank the notes too. */
    static String remarks(Pinning pinning, MemoryPolicy memory) {
        Place place = pinning.own();
        var parts = new ArrayList<String>();
        cellOf(place).ifPresent(cell -> parts.add("device " + cell.device().index()));
        tileOf(place).ifPresent(tile -> parts.add("tile " + tile));
        parts.add("CPUs " + CpuLists.format(place.seat().cpus()));
        if (!memory.domains(place.seat()).isEmpty()) {
            parts.add("memory on NUMA " + CpuLists.format(memory.domains(place.seat())));
        }
        if (!place.masks().isEmpty()) {
            parts.add(Text.printable(assignments(place)));
        }
        int rank = pinning.rank().local();
        return Stream.concat(
                        Stream.of("local rank " + rank + " on " + node(pinning) + ": " + String.join(", ", parts)),
                        pinning.notes().stream().filter(_ -> rank == 0))
                .collect(joining("\n"));
    }

    private static String node(Pinning pinning) {
        return Text.printable(pinning.view().node()) + (pinning.view().simulated() ? " (simulated)" : "");
    }

    private static String assignments(Place place) {
        return place.masks().entrySet().stream()
                .map(mask -> mask.getKey() + "=" + mask.getValue())
                .collect(joining(" "));
    }

    private static Optional<berth.pin.Cell> cellOf(Place place) {
        return Optional.ofNullable(place.seat().cell());
    }

    private static Optional<Integer> tileOf(Place place) {
        return cellOf(place).filter(cell -> cell.tile() != null).map(berth.pin.Cell::number);
    }

    private static Column<Place> number(String title, Function<Place, @Nullable Integer> value) {
        return Column.right(
                title, place -> Cell.of(Optional.ofNullable(value.apply(place)).map(String::valueOf)));
    }

    private static Cell list(List<Integer> numbers) {
        return numbers.isEmpty() ? Cell.MISSING : Cell.of(CpuLists.format(numbers));
    }
}

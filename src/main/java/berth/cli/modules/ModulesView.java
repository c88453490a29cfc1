package berth.cli.modules;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.modules.Entry;
import berth.slurm.HostList;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Modules as text. */
record ModulesView(Screen screen) {
    /** A row for each name. */
    String overview(List<Entry> entries) {
        List<List<Entry>> names = List.copyOf(entries.stream()
                .collect(Collectors.groupingBy(Entry::name, LinkedHashMap::new, Collectors.toList()))
                .values());
        return new Table<List<Entry>>(List.of(
                        Column.left(
                                "NAME", versions -> Cell.of(versions.getFirst().name())),
                        Column.<List<Entry>>left(
                                        "VERSIONS",
                                        versions -> cell(versions.stream()
                                                .map(Entry::version)
                                                .collect(joining(" "))))
                                .clippedTo(16),
                        Column.<List<Entry>>left(
                                        "DESCRIPTION",
                                        versions -> cell(versions.getFirst().description()))
                                .clippedTo(20)))
                .render(names, screen);
    }

    /** Each name once, and under it lines that can be pasted as they are, since their remarks are comments. */
    String lines(List<Offer> offers) {
        var text = new StringBuilder();
        String name = null;
        for (Offer offer : offers) {
            Entry entry = offer.entry();
            if (!entry.name().equals(name)) {
                text.append(name == null ? "" : "\n").append(heading(entry));
                name = entry.name();
            }
            offer.ways()
                    .forEach(way -> text.append("  ")
                            .append(Text.printable(way.line()))
                            .append(remarks(entry, way))
                            .append('\n'));
        }
        return text.toString();
    }

    private String heading(Entry entry) {
        var name = new Cell(entry.name(), Tint.BOLD);
        String description = screen.clip(Text.printable(entry.description()), screen.width() - name.width() - 2);
        return screen.paint(name) + (description.isEmpty() ? "" : ": " + description) + "\n";
    }

    private String remarks(Entry entry, Offer.Way way) {
        var remarks = new ArrayList<String>();
        if (entry.marked()) {
            remarks.add("the default");
        }
        if (!way.nodes().isEmpty()) {
            remarks.add("only on " + HostList.fold(way.nodes()));
        }
        if (!entry.requirements().dependencies().isEmpty()) {
            remarks.add("also loads " + String.join(", ", entry.requirements().dependencies()));
        }
        return remarks.isEmpty() ? "" : screen.paint(new Cell("  # " + String.join("; ", remarks), Tint.DIM));
    }

    private static Cell cell(String text) {
        return text.isBlank() ? Cell.MISSING : Cell.of(text);
    }
}

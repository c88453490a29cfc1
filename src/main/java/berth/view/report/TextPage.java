package berth.view.report;

import static java.util.Objects.requireNonNullElse;

import berth.device.Quantities;
import berth.model.Text;
import berth.usage.verdict.Verdict;
import berth.view.text.Cell;
import berth.view.text.Graph;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A sheet for a terminal or a pipe. The verdicts come last, where they stay on the screen. */
public final class TextPage {
    private static final int WIDEST = 140;
    private static final int IN_A_PIPE = 100;
    private static final int NARROWEST = 24;
    private static final int LEAST_GRAPH = 20;
    private static final int MOST_TALL_PANELS = 3;
    private static final String INDENT = "  ";

    private final Sheet sheet;
    private final Screen screen;
    private final int width;
    private final StringBuilder text = new StringBuilder();

    private TextPage(Sheet sheet, Screen screen) {
        this.sheet = sheet;
        this.screen = screen;
        this.width = screen.width() == Screen.UNLIMITED ? IN_A_PIPE : Math.clamp(screen.width(), NARROWEST, WIDEST);
    }

    public static String of(Sheet sheet, Screen screen) {
        return new TextPage(sheet, screen).layOut();
    }

    private String layOut() {
        Cell state = requireNonNullElse(sheet.state(), Cell.BLANK);
        line(paint(clip(sheet.title(), width - state.width() - 2), Tint.BOLD) + "  " + screen.paint(state));
        sheet.about().forEach(about -> paragraph("", about, Tint.DIM));
        figures();
        panels();
        sheet.listings().forEach(this::listing);
        if (!sheet.verdicts().isEmpty()) {
            line("");
            sheet.verdicts().forEach(this::verdict);
        }
        if (!sheet.notes().isEmpty()) {
            line("");
            sheet.notes().forEach(note -> paragraph("", note, Tint.DIM));
        }
        return text.toString();
    }

    private void figures() {
        if (sheet.figures().isEmpty()) {
            return;
        }
        line("");
        int labels = widest(sheet.figures().stream().map(Sheet.Figure::label));
        for (Sheet.Figure figure : sheet.figures()) {
            String label = Widths.alignLeft(figure.label(), labels) + "  ";
            String value = requireNonNullElse(figure.value(), "-");
            if (Widths.of(label + value + " " + figure.detail()) <= width) {
                line(label + paint(value, Tint.BOLD) + " " + figure.detail());
            } else {
                paragraph("", figure.label() + ": " + value + " " + figure.detail(), Tint.PLAIN);
            }
        }
    }

    /** Where a graph and its figures do not fit side by side, the figures go above it. */
    private void panels() {
        List<Plot> plots =
                sheet.panels().stream().flatMap(panel -> panel.plots().stream()).toList();
        int labels = widest(plots.stream().map(Plot::label));
        int beside = width - INDENT.length() - labels - widest(plots.stream().map(Plot::summary)) - 4;
        boolean stacked = beside < LEAST_GRAPH;
        int columns = stacked ? width - INDENT.length() : beside;
        String margin = INDENT + (stacked ? "" : " ".repeat(labels + 2));
        for (Sheet.Panel panel : sheet.panels()) {
            line("");
            line(paint(panel.title(), Tint.BOLD) + "  "
                    + paint(clip(panel.detail(), width - Widths.of(panel.title()) - 2), Tint.DIM));
            for (Plot plot : panel.plots()) {
                boolean tall = plot.equals(panel.plots().getFirst())
                        && sheet.panels().size() <= MOST_TALL_PANELS
                        && !plot.isFlatZero();
                List<String> rows = plot.hasSeries() ? graph(plot, columns, tall ? 3 : 1) : List.of();
                if (stacked) {
                    paragraph(INDENT, plot.label() + ": " + plot.summary(), Tint.PLAIN);
                    rows.forEach(row -> line(margin + row));
                } else {
                    betweenLabelAndFigures(plot, rows, margin.length());
                }
            }
        }
        if (plots.stream().anyMatch(Plot::hasSeries)) {
            line(margin
                    + paint("0" + Widths.alignRight(Quantities.briefDuration(sheet.span()), columns - 1), Tint.DIM));
        }
    }

    /** The label and the figures are beside the graph's last row, and its scale beside the first of several. */
    private void betweenLabelAndFigures(Plot plot, List<String> rows, int margin) {
        for (int row = 0; row < rows.size() - 1; row++) {
            String scale = row == 0 ? plot.unit().format(plot.top()) : "";
            line(paint(Widths.alignRight(scale + " ", margin), Tint.DIM) + rows.get(row));
        }
        line(Widths.alignLeft(INDENT + plot.label(), margin)
                + (rows.isEmpty() ? "" : rows.getLast() + "  ")
                + plot.summary());
    }

    private List<String> graph(Plot plot, int columns, int rows) {
        double[] heights = plot.bins(sheet.span(), columns).stream()
                .mapToDouble(bin -> bin.map(plot::height).orElse(Double.NaN))
                .toArray();
        Tint tint = switch (plot.unit()) {
            case PERCENT -> Tint.GREEN;
            case BYTES -> Tint.BLUE;
            case WATTS -> Tint.YELLOW;
            case COUNT -> Tint.CYAN;
        };
        return new Graph(Graph.Ink.BLOCKS.on(screen), columns, rows, plot.top())
                .draw(heights).stream().map(row -> paint(row, tint)).toList();
    }

    private <T> void listing(Sheet.Listing<T> listing) {
        line("");
        paragraph("", listing.title(), Tint.BOLD);
        text.append(new Table<>(listing.columns()).render(listing.rows(), screen));
    }

    private void verdict(Verdict verdict) {
        Tint tint = switch (verdict.level()) {
            case WARNING -> Tint.RED;
            case ADVICE -> Tint.YELLOW;
            case GOOD -> Tint.GREEN;
            case NOTE -> Tint.DIM;
        };
        String tag = VerdictText.tag(verdict);
        List<String> lines = wrap(tag + " " + verdict.message(), INDENT);
        line(paint(tag, tint) + lines.getFirst().substring(tag.length()));
        lines.stream().skip(1).forEach(more -> line(INDENT + more));
        verdict.changes().forEach(change -> paragraph(INDENT, change.toString(), Tint.BOLD));
        if (verdict.help() != null) {
            paragraph(INDENT, verdict.help(), Tint.DIM);
        }
    }

    private void paragraph(String indent, String words, Tint tint) {
        wrap(words, indent).forEach(line -> line(indent + paint(line, tint)));
    }

    /** Breaks only between words, so that an option can be copied, and never in a pipe, so that grep finds it whole. */
    private List<String> wrap(String words, String indent) {
        int room = screen.width() == Screen.UNLIMITED ? Screen.UNLIMITED : width - indent.length();
        var lines = new ArrayList<String>();
        for (String word : Text.words(Text.printable(words), ' ')) {
            boolean fits = !lines.isEmpty() && Widths.of(lines.getLast()) + 1 + Widths.of(word) <= room;
            lines.add(fits ? lines.removeLast() + " " + word : word);
        }
        return lines;
    }

    private String clip(String words, int columns) {
        return screen.clip(Text.printable(words), screen.width() == Screen.UNLIMITED ? Screen.UNLIMITED : columns);
    }

    private String paint(String words, Tint tint) {
        return screen.paint(new Cell(words, tint));
    }

    private void line(String line) {
        text.append(line.stripTrailing()).append('\n');
    }

    private static int widest(Stream<String> texts) {
        return texts.mapToInt(Widths::of).max().orElse(0);
    }
}

package berth.view.check;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Examination;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines;
import berth.advice.check.Place;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Text;
import berth.view.text.Cell;
import berth.view.text.Screen;
import berth.view.text.Tint;
import berth.view.text.Widths;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Findings as a compiler prints them. */
public record FindingText(Subject subject, Screen screen) {
    private static final int WIDEST_LINE = 200;
    private static final int NARROWEST_LINE = 50;
    private static final int LONGEST_SENTENCE = 600;
    private static final int MOST_CORRECTED_LINES = 4;

    /** A line of text beside its place, which is empty if it belongs with the line above. */
    private record Row(String place, String sign, Cell text) {}

    /** Each finding, with a blank line after it. */
    public static String all(Examination examined, Screen screen) {
        var text = new FindingText(examined.subject(), screen);
        return examined.findings().stream()
                .map(finding -> text.of(finding) + "\n")
                .collect(joining());
    }

    /** "2 errors and 1 warning; berth check --fix corrects 1". {@code fixable} is whether the script is in a file. */
    public static String tally(Examination examined, boolean fixable) {
        List<Finding> findings = examined.findings();
        long errors = findings.stream().filter(Finding::isError).count();
        long warnings = findings.size() - errors;
        long safe = findings.stream()
                .filter(finding -> finding.fix() != null && finding.fix().safe())
                .count();
        String counts = errors == 0
                ? Text.count(warnings, "warning")
                : Text.count(errors, "error") + (warnings == 0 ? "" : " and " + Text.count(warnings, "warning"));
        return counts + (fixable && safe > 0 ? "; `berth check --fix` corrects " + safe : "");
    }

    private String of(Finding finding) {
        Tint tint = finding.isError() ? Tint.RED : Tint.YELLOW;
        List<Row> marked = marked(finding, tint);
        List<Row> corrected = corrected(finding);
        int gutter = gutter(Stream.concat(marked.stream(), corrected.stream()).toList());
        var text = new StringBuilder(title(finding.isError() ? "error" : "warning", tint, finding));
        marked.forEach(row -> text.append(line(row, gutter)));
        finding.notes().forEach(note -> text.append(remark("note", note)));
        if (!finding.help().isEmpty() || !corrected.isEmpty()) {
            text.append(remark("help", finding.help().isEmpty() ? "write it like this" : finding.help()));
        }
        corrected.forEach(row -> text.append(line(row, gutter)));
        return text.toString();
    }

    public String ofCorrected(Finding finding) {
        List<Row> rows = corrected(finding);
        var text = new StringBuilder(title("fixed", Tint.GREEN, finding));
        rows.forEach(row -> text.append(line(row, gutter(rows))));
        return text.toString();
    }

    private String title(String kind, Tint tint, Finding finding) {
        return screen.paint(new Cell(kind + "[" + finding.code() + "]", tint)) + ": "
                + screen.paint(new Cell(sentence(finding.message()), Tint.BOLD)) + "\n";
    }

    private List<Row> marked(Finding finding, Tint tint) {
        return switch (finding.place()) {
            case Span span -> {
                Lines.Line line = subject.lines().at(span.start());
                String place = place(line.number());
                yield marked(
                        place,
                        Excerpt.of(line.text(), span.start() - line.start(), span.end() - line.start(), room(place)),
                        finding,
                        tint);
            }
            case Place.Outside(String source, String option) ->
                marked(source, Excerpt.of(option, 0, option.length(), room(source)), finding, tint);
            case Place.Whole _ -> List.of(new Row(Excerpt.visible(subject.name()), "", Cell.BLANK));
        };
    }

    private static List<Row> marked(String place, Excerpt excerpt, Finding finding, Tint tint) {
        String marks = " ".repeat(excerpt.indent()) + "^".repeat(excerpt.marks()) + " " + sentence(finding.label());
        return List.of(
                new Row(place, "|", Cell.of(excerpt.text())), new Row("", "|", new Cell(marks.stripTrailing(), tint)));
    }

    private List<Row> corrected(Finding finding) {
        Fix fix = finding.fix();
        if (fix == null) {
            return List.of();
        }
        var rows = new ArrayList<Row>();
        Hunk.of(fix, subject).forEach(hunk -> rows.addAll(rows(hunk)));
        for (Fix.Edit edit : fix.edits()) {
            if (edit.place() instanceof Place.Outside(String source, String option)) {
                boolean removed = edit.replacement().isEmpty();
                rows.add(change(source, removed, removed ? option : edit.replacement(), 0));
            }
        }
        if (rows.size() > 2 * MOST_CORRECTED_LINES) {
            rows.subList(2 * MOST_CORRECTED_LINES, rows.size()).clear();
            rows.add(new Row("", " ", new Cell("and more", Tint.DIM)));
        }
        return rows;
    }

    /** Lines that are replaced have been shown already, so old ones are shown only if they just go. */
    private List<Row> rows(Hunk hunk) {
        boolean removed = hunk.after().isEmpty();
        List<String> lines = removed ? hunk.before() : hunk.after();
        var rows = new ArrayList<Row>();
        for (int i = 0; i < Math.min(lines.size(), MOST_CORRECTED_LINES); i++) {
            rows.add(change(
                    i == 0 ? place(hunk.number()) : "", removed, lines.get(i), removed ? 0 : hunk.firstChange(i)));
        }
        if (lines.size() > MOST_CORRECTED_LINES) {
            rows.add(new Row(
                    "",
                    " ",
                    new Cell("and " + Text.count(lines.size() - MOST_CORRECTED_LINES, "more line"), Tint.DIM)));
        }
        return rows;
    }

    /** It is not cut to the screen, since it is there to be copied. */
    private static Row change(String place, boolean removed, String line, int changedAt) {
        return new Row(
                place,
                removed ? "-" : "+",
                new Cell(
                        Excerpt.of(line, changedAt, changedAt + 1, WIDEST_LINE).text(),
                        removed ? Tint.RED : Tint.GREEN));
    }

    private String place(int line) {
        return Excerpt.visible(subject.name()) + ":" + line;
    }

    private int room(String place) {
        return Math.clamp((long) screen.width() - Widths.of("  " + place + " | "), NARROWEST_LINE, WIDEST_LINE);
    }

    private static int gutter(List<Row> rows) {
        return rows.stream().mapToInt(row -> Widths.of(row.place)).max().orElse(0);
    }

    private String line(Row row, int gutter) {
        return ("  " + Widths.alignLeft(row.place, gutter) + " " + row.sign + " " + screen.paint(row.text))
                        .stripTrailing()
                + "\n";
    }

    private String remark(String kind, String text) {
        return "  " + screen.paint(new Cell(kind, Tint.CYAN)) + ": " + sentence(text) + "\n";
    }

    /** A sentence may quote any amount of the script. */
    private static String sentence(String text) {
        int half = LONGEST_SENTENCE / 2;
        return Excerpt.visible(
                text.length() <= LONGEST_SENTENCE
                        ? text
                        : text.substring(0, half) + "..." + text.substring(text.length() - half));
    }
}

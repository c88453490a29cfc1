package berth.advice.check;

import berth.advice.check.Lines.Line;
import berth.model.Problem;
import berth.slurm.option.DirectiveLine;
import berth.slurm.option.Directives;
import berth.slurm.option.Scanned;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lines above a script's first command, and the options in them. */
public final class Header {
    /** A line that sbatch reads. The words' extents count from {@code offset}, where the mark ends. */
    public record Directive(Line line, int offset, DirectiveLine words) {
        public Span word(int index) {
            DirectiveLine.Extent extent = words.extents().get(index);
            return line.span(offset + extent.start(), offset + extent.end());
        }
    }

    private record Token(String text, Span span, Directive directive, int index) {
        boolean endsLine() {
            return index == directive.words.words().size() - 1;
        }
    }

    private static final Pattern MARK = Pattern.compile("#SBATCH|#SLURM");

    private final Lines all;
    private final List<Line> lines;
    private final List<Directive> directives = new ArrayList<>();

    Header(Lines all) {
        this.all = all;
        this.lines = all.stream()
                .takeWhile(line -> !Directives.seemsACommand(line.text()))
                .toList();
        for (Line line : lines) {
            Matcher mark = MARK.matcher(line.text());
            if (mark.lookingAt() && directives.size() < Directives.MOST_LINES) {
                directives.add(new Directive(
                        line, mark.end(), DirectiveLine.of(line.text().substring(mark.end()))));
            }
        }
    }

    public List<Line> lines() {
        return lines;
    }

    public List<Directive> directives() {
        return List.copyOf(directives);
    }

    /** Where a new directive goes: after the last one, or else after the "#!" line. */
    public int insertionPoint() {
        Stream<Line> above = Stream.concat(
                lines.stream().filter(line -> line.text().contains("#!")).limit(1),
                directives.stream().map(Directive::line));
        return above.mapToInt(line -> all.whole(line).end()).max().orElse(0);
    }

    /** Sound or not, in order. */
    List<Given> options() {
        var tokens = new ArrayList<Token>();
        for (Directive directive : directives) {
            List<String> words = directive.words.words();
            for (int i = 0; i < words.size() && tokens.size() < Directives.MOST_LINES * 2; i++) {
                tokens.add(new Token(words.get(i), directive.word(i), directive, i));
            }
        }
        return Scanned.words(
                        tokens.stream().map(Token::text).toList(),
                        i -> tokens.get(i).endsLine())
                .stream()
                .map(scanned -> given(scanned, tokens.get(scanned.first()), tokens.get(scanned.last())))
                .toList();
    }

    /** Those that {@code #PBS} and {@code #BSUB} lines stand for. */
    List<Given> foreignOptions() {
        return lines.stream()
                .limit(Directives.MOST_LINES)
                .flatMap(Header::foreignOptions)
                .toList();
    }

    private static Stream<Given> foreignOptions(Line line) {
        try {
            return Scanned.words(Directives.translated(line.text()), _ -> true).stream()
                    .map(scanned -> outside(scanned, "line " + line.number() + ", translated"));
        } catch (Problem untranslatable) {
            // A real Slurm may know better, so this is left to the engine.
            return Stream.empty();
        }
    }

    static Given outside(Scanned scanned, String source) {
        var place = new Place.Outside(source, Given.word(scanned.name(), scanned.value()));
        return new Given(scanned, place, null, place);
    }

    private Given given(Scanned scanned, Token first, Token last) {
        var span = new Span(first.span.start(), last.span.end());
        Place removal = first.index == 0 && last.endsLine()
                ? new Span(
                        first.directive.line.start(),
                        all.whole(last.directive.line).end())
                : new Span(
                        first.index == 0
                                ? span.start()
                                : first.directive.word(first.index - 1).end(),
                        span.end());
        return new Given(scanned, span, valueSpan(scanned, first, last), removal);
    }

    private static @Nullable Span valueSpan(Scanned scanned, Token first, Token last) {
        if (scanned.first() != scanned.last()) {
            return last.span;
        }
        String name =
                first.text.substring(0, first.text.length() - scanned.value().length());
        Line line = first.directive.line;
        boolean plain = line.text().startsWith(name, first.span.start() - line.start());
        return plain && !scanned.value().isEmpty()
                ? new Span(first.span.start() + name.length(), first.span.end())
                : null;
    }
}

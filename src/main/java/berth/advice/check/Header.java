package berth.advice.check;

import berth.advice.check.Lines.Line;
import berth.model.Problem;
import berth.slurm.Typography;
import berth.slurm.option.DirectiveLine;
import berth.slurm.option.Directives;
import berth.slurm.option.JudgedOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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

        /** From the mark to the end of the last word, so without any comment. */
        public Span options() {
            int start = line.start() + offset;
            int count = words.words().size();
            return new Span(
                    start,
                    !words.openQuote().isEmpty()
                            ? line.start() + line.text().stripTrailing().length()
                            : count == 0 ? start : word(count - 1).end());
        }

        public String text() {
            return line.text().substring(offset, options().end() - line.start());
        }

        public boolean hasLookAlike() {
            return Typography.firstOutsideQuotes(text()).isPresent();
        }

        /** Whether its words are not those that its author sees, so that judging them one by one would mislead. */
        public boolean isGarbled() {
            return hasLookAlike()
                    || !words.openQuote().isEmpty()
                    || words.bare().contains("$(")
                    || words.bare().contains("`");
        }
    }

    private record Token(String text, Span span, Directive directive, int index) {
        boolean endsLine() {
            return index == directive.words.words().size() - 1;
        }
    }

    private static final Pattern MARK = Pattern.compile("#SBATCH|#SLURM");

    /** A "#!" line or a directive that has lost its start. The header was meant to go on past it. */
    private static final Pattern MISSING_HASH = Pattern.compile("\\s*+(?:[!$@]?SBATCH\\s++-|--[a-z]|!\\h*/)");

    private final Lines all;
    private final int length;
    private final Map<Integer, Directive> byLine = new LinkedHashMap<>();
    private boolean heterogeneous;

    Header(Lines all) {
        this.all = all;
        this.length = (int) all.stream()
                .takeWhile(line -> !Directives.seemsACommand(line.text())
                        || MISSING_HASH.matcher(line.text()).lookingAt())
                .count();
        lines().flatMap(line -> directive(line).stream())
                .limit(Directives.MOST_LINES)
                .forEach(this::add);
    }

    static Optional<Directive> directive(Line line) {
        Matcher mark = MARK.matcher(line.text());
        return mark.lookingAt()
                ? Optional.of(new Directive(
                        line, mark.end(), DirectiveLine.of(line.text().substring(mark.end()))))
                : Optional.empty();
    }

    /** The later parts of a heterogeneous job ask for other things, so only the first is read. */
    private void add(Directive directive) {
        if (!heterogeneous) {
            byLine.put(directive.line.number(), directive);
            heterogeneous = directive.words.words().stream()
                    .limit(1)
                    .anyMatch(word -> Directives.NEXT_COMPONENT.contains(word.toLowerCase(Locale.ROOT)));
        }
    }

    public boolean isHeterogeneous() {
        return heterogeneous;
    }

    public Stream<Line> lines() {
        return all.stream().limit(length);
    }

    /** From the first command on. */
    public Stream<Line> rest() {
        return IntStream.rangeClosed(length + 1, all.count()).mapToObj(all::number);
    }

    /** The directive on the place's line. */
    public Optional<Directive> directiveAt(Place place) {
        return place instanceof Span span
                ? Optional.ofNullable(byLine.get(all.numberAt(span.start())))
                : Optional.empty();
    }

    public List<Directive> directives() {
        return List.copyOf(byLine.values());
    }

    /** Where a new directive goes: after the last one, or else after the "#!" line. */
    public int insertionPoint() {
        Stream<Line> above = Stream.concat(
                lines().filter(line -> line.text().contains("#!")).limit(1),
                byLine.values().stream().map(Directive::line));
        return above.mapToInt(line -> all.whole(line).end()).max().orElse(0);
    }

    /** The directives' options, sound or not, in order. */
    List<Given> options() {
        var tokens = new ArrayList<Token>();
        for (Directive directive : byLine.values()) {
            List<String> words = directive.words.words();
            for (int i = 0; i < words.size() && tokens.size() < Directives.MOST_LINES * 2; i++) {
                tokens.add(new Token(words.get(i), directive.word(i), directive, i));
            }
        }
        return JudgedOption.words(
                        tokens.stream().map(Token::text).toList(),
                        i -> tokens.get(i).endsLine())
                .stream()
                .map(scanned -> given(scanned, tokens.get(scanned.first()), tokens.get(scanned.last())))
                .toList();
    }

    /** The options that {@code #PBS} and {@code #BSUB} lines stand for. */
    List<Given> foreignOptions() {
        return lines().limit(Directives.MOST_LINES)
                .flatMap(Header::foreignOptions)
                .toList();
    }

    private static Stream<Given> foreignOptions(Line line) {
        try {
            return JudgedOption.words(Directives.translated(line.text()), _ -> true).stream()
                    .map(scanned -> outside(scanned, "line " + line.number() + ", translated"));
        } catch (Problem untranslatable) {
            // A real Slurm may know better, so this is left to the engine.
            return Stream.empty();
        }
    }

    static Given outside(JudgedOption scanned, String source) {
        var place = new Place.Outside(source, Given.word(scanned.name(), scanned.value()));
        return new Given(scanned, place, null, place);
    }

    private Given given(JudgedOption scanned, Token first, Token last) {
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

    private static @Nullable Span valueSpan(JudgedOption scanned, Token first, Token last) {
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

package berth.slurm.option;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Typography;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The options in a script's header, which ends at its first command. */
public final class Directives {
    private static final String MARK = "#SBATCH";

    /** An old spelling that Slurm still reads. */
    private static final String OLD_MARK = "#SLURM";

    private static final Map<String, UnaryOperator<List<String>>> FOREIGN_MARKS =
            Map.of("#PBS", ForeignDirectives::fromPbs, "#BSUB", ForeignDirectives::fromBsub);

    public static final int MOST_LINES = 1_000;
    private static final Pattern ANY_MARK =
            Pattern.compile(MARK + "|" + OLD_MARK + "|" + String.join("|", FOREIGN_MARKS.keySet()));
    private static final Pattern COMMENT_OR_BLANK = Pattern.compile("\\s*+(?:#.*)?", Pattern.DOTALL);
    private static final Pattern SEEMS_COMMENT_OR_BLANK =
            Pattern.compile("[\\s\\p{Z}\\p{Cf}\\uDCA0]*+(?:#.*)?", Pattern.DOTALL);
    public static final Set<String> NEXT_COMPONENT = Set.of("hetjob", "packjob", ":");

    /** The directives above the first command, each with its place. */
    private final List<Word> header = new ArrayList<>();

    private final List<String> cautions = new ArrayList<>();

    Directives(BatchScript script) {
        Iterator<String> lines = script.lines();
        for (int number = 1; lines.hasNext(); number++) {
            var line = new Word(lines.next(), script.name() + ", line " + number);
            if (number == 1) {
                Typography.findIn(line.text()).ifPresent(fault -> caution(line, "has " + fault));
            } else if (ANY_MARK.matcher(line.text()).lookingAt()) {
                add(line);
            } else if (!isCommentOrBlank(line.text())) {
                if (!seemsACommand(line.text())) {
                    String fault = Typography.findIn(line.text()).orElseThrow();
                    caution(line, "counts as a command, so no directive is read from there on: it has " + fault);
                }
                break;
            }
        }
    }

    /** Whether the header goes on past this line. */
    public static boolean isCommentOrBlank(String line) {
        return COMMENT_OR_BLANK.matcher(line).matches();
    }

    /** As a reader would judge it, who cannot see an invisible character. */
    public static boolean seemsACommand(String line) {
        return !SEEMS_COMMENT_OR_BLANK.matcher(line).matches();
    }

    /** The options of sbatch that a {@code #PBS} or {@code #BSUB} line stands for; none for any other line. */
    public static List<String> translated(String line) {
        return FOREIGN_MARKS.entrySet().stream()
                .filter(mark -> line.startsWith(mark.getKey()))
                .flatMap(mark ->
                        mark
                                .getValue()
                                .apply(DirectiveLine.of(
                                                line.substring(mark.getKey().length()))
                                        .words())
                                .stream())
                .toList();
    }

    /** What the lines read so far seem to mean, but do not. */
    List<String> cautions() {
        return List.copyOf(cautions);
    }

    Arguments forSlurm() {
        var words = new ArrayList<Word>();
        for (Word line : header) {
            if (line.text().startsWith(MARK)) {
                words.addAll(wordsAfter(MARK, line, UnaryOperator.identity()));
            } else if (line.text().startsWith(OLD_MARK)) {
                caution(line, "starts with " + OLD_MARK + "; change that to " + MARK);
                words.addAll(wordsAfter(OLD_MARK, line, UnaryOperator.identity()));
            }
        }
        return parse(words);
    }

    /** Those for PBS and LSF. */
    Arguments foreign() {
        var words = new ArrayList<Word>();
        for (Word line : header) {
            FOREIGN_MARKS.forEach((mark, translation) -> {
                if (line.text().startsWith(mark)) {
                    words.addAll(wordsAfter(mark, line, translation));
                }
            });
        }
        return parse(words);
    }

    private void add(Word line) {
        if (header.size() == MOST_LINES) {
            throw new Problem(line.locate("a script may have " + MOST_LINES + " directives at most"));
        }
        header.add(line);
    }

    private List<Word> wordsAfter(String mark, Word line, UnaryOperator<List<String>> translation) {
        String text = line.text().substring(mark.length());
        DirectiveLine split = DirectiveLine.of(text);
        Optional<String> fault = Typography.findIn(split.openQuote().isEmpty() ? split.bare() : text);
        var located = new Word(
                text, line.source() + fault.map(what -> ", which has " + what).orElse(""));
        if (!split.openQuote().isEmpty()) {
            throw BadOption.fatal(Text.printable(line.source().replaceFirst(", (line \\d+)$", ": $1") + ": Unmatched `"
                            + split.openQuote() + "` in [" + split.rest() + "]")
                    + fault.map(what -> "\nit has " + what).orElse(""));
        }
        fault.ifPresent(what -> caution(line, "has " + what + ", or put the value in plain quotes"));
        return located.read(_ -> translation.apply(split.words())).stream()
                .map(word -> new Word(word, located.source()))
                .toList();
    }

    private void caution(Word line, String fault) {
        cautions.add(Text.printable(line.source()) + " " + fault);
    }

    private static Arguments parse(List<Word> words) {
        if (words.isEmpty()) {
            return Arguments.NONE;
        }
        Arguments options = new Getopt(JobOptions.SBATCH, words).read(true);
        if (options.operands().isEmpty()) {
            return options;
        }
        Word stray = words.get(words.size() - options.operands().size());
        throw new BadOption(
                BadOption.Kind.VALUE,
                stray.locate(
                        NEXT_COMPONENT.contains(stray.text().toLowerCase(Locale.ROOT))
                                ? JobOptions.NO_HETEROGENEOUS_JOBS
                                : "Invalid directive found in batch script: " + Text.printable(stray.text())));
    }
}

package berth.slurm;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.StepRequest;
import berth.model.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The file of {@code --multi-prog}: lines such as "0-3,7 program arguments", of which the first to name a task wins. */
public final class MultiProgram {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,6})(?:-(\\d{1,6}))?");
    private static final Pattern PIECE = Pattern.compile("\\\\(.)|'([^']*+)'|%([to])|([^'])", Pattern.DOTALL);
    private static final Pattern WORD = Pattern.compile("(?:\\\\.|'[^']*+'|[^\\s'])++");

    /** {@code tasks} is null for "*". */
    private record Line(@Nullable BitSet tasks, List<String> words) {}

    private final String name;
    private final List<Line> lines = new ArrayList<>();

    public MultiProgram(String name, String content) {
        this.name = Text.printable(name);
        List<String> texts = content.replace("\uFEFF", "")
                .replaceAll("\\\\\r?\n", " ")
                .lines()
                .toList();
        for (int i = 0; i < texts.size(); i++) {
            String text = texts.get(i).strip();
            if (!text.isEmpty() && !text.startsWith("#")) {
                lines.add(line(text, i + 1));
            }
        }
    }

    /** As many as the file names; zero if it has only "*". */
    public int taskCount() {
        return lines.stream()
                .mapToInt(line -> line.tasks == null ? 0 : line.tasks.length())
                .max()
                .orElse(0);
    }

    /** In a word, %t is the task's number and %o its place among the tasks of its line. */
    public List<List<String>> commands(int taskCount) {
        return IntStream.range(0, taskCount).mapToObj(this::commandOf).toList();
    }

    private List<String> commandOf(int task) {
        Line line = lines.stream()
                .filter(each -> each.tasks == null || each.tasks.get(task))
                .findFirst()
                .orElseThrow(() -> new Problem("Configuration file " + name + " invalid, no record for task id " + task
                        + "\nadd a line for it, or one that starts with * for all the rest"));
        int offset = line.tasks == null ? task : line.tasks.get(0, task).cardinality();
        return line.words.stream()
                .map(word -> PIECE.matcher(word)
                        .replaceAll(piece -> Matcher.quoteReplacement(
                                piece.group(3) != null
                                        ? Integer.toString(piece.group(3).equals("t") ? task : offset)
                                        : requireNonNullElse(
                                                piece.group(1), requireNonNullElse(piece.group(2), piece.group())))))
                .toList();
    }

    private Line line(String text, int number) {
        List<String> words =
                WORD.matcher(text).results().map(word -> word.group()).toList();
        if (!WORD.matcher(text).replaceAll("").isBlank()) {
            throw invalid(number, "a quote is not closed");
        }
        if (words.size() < 2) {
            throw invalid(number, "a program must follow the tasks");
        }
        return new Line(
                words.getFirst().equals("*") ? null : tasks(words.getFirst(), number), words.subList(1, words.size()));
    }

    private BitSet tasks(String list, int number) {
        var tasks = new BitSet();
        for (String text : Text.split(list, ',')) {
            Matcher range = RANGE.matcher(text);
            int first = range.matches() ? Integer.parseInt(range.group(1)) : -1;
            int last = first < 0 || range.group(2) == null ? first : Integer.parseInt(range.group(2));
            if (first < 0 || last < first || last >= StepRequest.MOST_TASKS) {
                throw invalid(
                        number,
                        "it must start with tasks from 0 to " + (StepRequest.MOST_TASKS - 1)
                                + ", such as 0-3,7, or with *");
            }
            tasks.set(first, last + 1);
        }
        return tasks;
    }

    private Problem invalid(int line, String fault) {
        return new Problem("Line " + line + " of configuration file " + name + " invalid\n" + fault);
    }
}

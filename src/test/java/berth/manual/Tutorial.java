package berth.manual;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a page has its reader save and type, and what it says that they will see. */
record Tutorial(Map<String, String> files, List<Step> steps) {
    /** For grep as well as Java. */
    static final String PROMPT = "^([a-z0-9-]*)[$]( |$)";

    private static final Pattern STEP = Pattern.compile(PROMPT + "(.*)");
    private static final String GAP = "…";

    /** {@code node} is empty for the reader's own shell. */
    record Step(String node, String command, List<String> output) {
        /** srun carries a task's two streams apart, so its output and berth's remarks may arrive in either order. */
        boolean describes(Step seen) {
            return pattern().matcher(seen.printed()).matches()
                    || remarksFirst()
                            .pattern()
                            .matcher(seen.remarksFirst().printed())
                            .matches();
        }

        private Step remarksFirst() {
            return new Step(
                    node,
                    command,
                    output.stream()
                            .sorted(Comparator.comparing(line -> !line.startsWith("berth: ")))
                            .toList());
        }

        /** A gap alone on its line stands for any lines, and otherwise for any part of one. */
        private Pattern pattern() {
            return Pattern.compile(output.stream()
                    .map(line -> line.equals(GAP)
                            ? "(?s:.*?)(?<![^\n])"
                            : Stream.of(line.split(GAP, -1))
                                    .map(Pattern::quote)
                                    .collect(Collectors.joining(".*", "", "\n")))
                    .collect(Collectors.joining()));
        }

        String printed() {
            return output.stream().map(line -> line + "\n").collect(Collectors.joining());
        }
    }

    static Tutorial of(Page page) {
        return new Tutorial(
                page.blocks().stream()
                        .filter(block -> block.file().isPresent())
                        .collect(Collectors.toMap(block -> block.file().orElseThrow(), Page.Block::body)),
                steps(page.blocksIn("console").stream().map(Page.Block::body).collect(Collectors.joining())));
    }

    /** Of a page's sessions, or of a terminal's screen. */
    static List<Step> steps(String session) {
        var steps = new ArrayList<Step>();
        for (String line : session.lines().map(String::stripTrailing).toList()) {
            Matcher step = STEP.matcher(line);
            if (step.matches()) {
                steps.add(new Step(step.group(1), step.group(3), new ArrayList<>()));
            } else {
                steps.getLast().output.add(line);
            }
        }
        return steps;
    }
}

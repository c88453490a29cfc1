package berth.view.report;

import static java.util.stream.Collectors.joining;

import berth.model.Text;
import berth.usage.verdict.Change;
import berth.usage.verdict.Verdict;
import java.util.stream.Stream;

final class VerdictText {
    private VerdictText() {}

    /** "warning[gpus-unused]:". */
    static String tag(Verdict verdict) {
        return Text.word(verdict.level()) + "[" + verdict.code() + "]:";
    }

    /** With its changes, or else its help. */
    static String inOneLine(Verdict verdict) {
        Stream<String> remedy = verdict.changes().isEmpty()
                ? Stream.ofNullable(verdict.help())
                : verdict.changes().stream().map(Change::toString);
        return Stream.concat(Stream.of(tag(verdict) + " " + verdict.message()), remedy)
                .collect(joining("; "));
    }
}

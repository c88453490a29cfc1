package berth.advice.why;

import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.engine.Explanation.Cause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An explanation, with what its jobs' error output adds, and with an array's tasks grouped by cause.
 *
 * @param outputs by the job that wrote each
 */
public record Postmortem(Explanation explanation, List<Case> cases, Map<String, ErrorOutput> outputs) {
    /** These say only that the job failed, so a clue in its output says more. */
    private static final Set<String> VAGUE = Set.of(Exits.EXIT_CODE, Endings.FAILED_STEP);

    /** In lines. Launchers print much after the error that ended a program, but one that is further up was survived. */
    private static final int LONGEST_DEATH = 300;

    public static Postmortem of(Explanation explanation, ErrorOutput.Source files) {
        var outputs = new HashMap<String, ErrorOutput>();
        var cases = new ArrayList<Case>();
        for (Case each : explanation.cases()) {
            Explanation.Run run = each.run();
            if (run == null || run.log() == null) {
                cases.add(each);
                continue;
            }
            ErrorOutput output = ErrorOutput.of(run.log(), files);
            outputs.put(run.job(), new ErrorOutput(output.path(), output.status(), List.of(), output.tail()));
            cases.add(withClues(each, run, output.lines(), explanation.simulated()));
        }
        return new Postmortem(explanation, Grouping.byCause(cases), outputs);
    }

    public Optional<ErrorOutput> outputOf(Case ended) {
        return Optional.ofNullable(ended.run()).map(run -> outputs.get(run.job()));
    }

    private static Case withClues(Case ended, Explanation.Run run, List<String> lines, boolean simulated) {
        boolean vague = VAGUE.contains(ended.causes().getFirst().code());
        List<String> last = lines.subList(Math.max(0, lines.size() - LONGEST_DEATH), lines.size());
        var blamed = new ArrayList<Cause>();
        var besides = new ArrayList<Cause>();
        for (Clue clue : Clue.values()) {
            Optional<Cause> fatal =
                    vague ? clue.in(clue.isOfSettingUp() ? lines : last, run, simulated) : Optional.empty();
            fatal.ifPresentOrElse(
                    blamed::add, () -> clue.in(lines, run, simulated).ifPresent(besides::add));
        }
        return ended.withCauses(
                Stream.of(blamed, ended.causes(), besides).flatMap(List::stream).toList());
    }
}

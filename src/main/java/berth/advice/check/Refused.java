package berth.advice.check;

import java.util.List;
import java.util.stream.Stream;

/** Puts an engine's refusal into the form of a finding. It finds nothing by itself. */
public final class Refused implements Rule {
    private static final String CODE = "refused";

    @Override
    public String code() {
        return CODE;
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return "No other rule found an error, and the target refuses the job all the same. The words are the target's own. No comment silences this, since `sbatch` would fail too.";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return Stream.empty();
    }

    public static boolean isError(Finding finding) {
        return finding.isError() && finding.code().equals(CODE);
    }

    public Finding because(String refusal) {
        List<String> lines = refusal.lines().toList();
        return finding(Place.WHOLE, "the target refuses this job" + (lines.isEmpty() ? "" : ": " + lines.getFirst()))
                .withNotes(lines.stream().skip(1).toList());
    }
}

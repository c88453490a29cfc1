package berth.usage.verdict;

import java.util.Optional;

/** The job ended without doing all its work, so what it used is not what it needs. */
final class Unfinished implements Rule {
    @Override
    public String code() {
        return Verdicts.UNFINISHED;
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        if (evidence.running() || evidence.completed()) {
            return Optional.empty();
        }
        String cause = switch (evidence.job().state()) {
            case null -> "how the job ended is not known";
            case COMPLETED -> "a step failed";
            default -> "the job did not complete";
        };
        return Optional.of(
                Finding.of(this, Verdict.Level.NOTE, cause + ", so a whole run may need more than this one used"));
    }
}

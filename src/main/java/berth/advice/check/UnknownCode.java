package berth.advice.check;

import berth.model.Spelling;
import java.util.List;
import java.util.stream.Stream;

record UnknownCode(List<String> codes) implements Rule {
    @Override
    public String code() {
        return "unknown-code";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return "A `# berth: ignore` comment names no rule, or one that does not exist, so it silences nothing.";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return subject.get(Silences.OF).all().stream()
                .filter(silence ->
                        !codes.contains(silence.code()) && !silence.code().equals(code()))
                .map(this::unknown);
    }

    private Finding unknown(Silences.Silence silence) {
        if (silence.code().isEmpty()) {
            return finding(silence.span(), "this comment names no rule, so it silences nothing")
                    .withHelp("add the code that stands in the finding's brackets");
        }
        Finding finding = finding(silence.span(), "no rule has the code \"" + silence.code() + "\"");
        return Spelling.nearest(silence.code(), codes)
                .map(nearest -> finding.help("did you mean " + nearest + "?", Fix.replace(silence.span(), nearest)))
                .orElse(finding.withHelp("`berth check --explain` lists the codes"));
    }
}

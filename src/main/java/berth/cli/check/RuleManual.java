package berth.cli.check;

import static java.util.stream.Collectors.joining;

import berth.advice.check.Checker;
import berth.advice.check.Rule;
import berth.model.Problem;
import berth.model.Spelling;
import berth.model.Text;
import java.util.Comparator;
import java.util.Locale;

/** What {@code berth check --explain} prints. */
final class RuleManual {
    private RuleManual() {}

    static String list() {
        return Checker.rules().stream()
                .sorted(Comparator.comparing(Rule::code))
                .map(rule -> "%-28s %s\n".formatted(rule.code(), severity(rule)))
                .collect(joining());
    }

    static String entry(String code) {
        Rule rule = Checker.rules().stream()
                .filter(each -> each.code().equals(code))
                .findFirst()
                .orElseThrow(() -> new Problem("no rule has the code " + Text.shownWord(code) + "\n"
                        + Spelling.nearest(
                                        code,
                                        Checker.rules().stream().map(Rule::code).toList())
                                .map(nearest -> "did you mean " + nearest + "?")
                                .orElse("`berth check --explain` lists the codes")));
        String plain = rule.manual().strip().replaceAll("\\[([^]]+)]\\([\\w.#-]+\\)", "$1");
        return code + " (" + severity(rule) + ")\n\n" + plain + "\n";
    }

    private static String severity(Rule rule) {
        return rule.severity().name().toLowerCase(Locale.ROOT);
    }
}

package berth.cli.check;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Checker;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The list of rules in docs/reference/rules.md is written from the rules themselves. */
class RuleListTest {
    private static final Path MANUAL = Path.of("docs/reference/rules.md");
    private static final String START = "<!-- rules -->\n";

    @Test
    void theListIsCurrent() throws IOException {
        String manual = Files.readString(MANUAL);
        String current = manual.substring(0, manual.indexOf(START)) + START + list();
        if (System.getenv("REGENERATE") != null) {
            Files.writeString(MANUAL, current);
        } else {
            assertThat(manual.equals(current))
                    .as("%s is stale; run: REGENERATE=1 scripts/test -Dtest=RuleListTest", MANUAL)
                    .isTrue();
        }
    }

    @Test
    void eachCodeIsOneRulesAndFitsAComment() {
        assertThat(Checker.rules())
                .map(Rule::code)
                .doesNotHaveDuplicates()
                .allMatch(code -> code.matches("[a-z]+(-[a-z0-9]+)*"));
    }

    private static String list() {
        return Checker.rules().stream()
                .map(rule -> "\n### %s\n\n%s. %s\n"
                        .formatted(
                                rule.code(),
                                rule.severity() == Severity.ERROR ? "Error" : "Warning",
                                rule.manual().strip()))
                .collect(joining());
    }
}

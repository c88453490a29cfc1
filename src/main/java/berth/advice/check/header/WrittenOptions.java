package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Header;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Problem;
import berth.slurm.Constraints;
import berth.slurm.option.Directives;
import berth.slurm.option.JudgedOption;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What the rules about how options are written share. */
final class WrittenOptions {
    private WrittenOptions() {}

    /** All options but those on a line that has a finding as a whole. */
    static Stream<Given> legible(Subject subject) {
        List<Span> garbled = subject.header().directives().stream()
                .filter(Header.Directive::isGarbled)
                .map(directive -> directive.line().span())
                .toList();
        return subject.given().stream()
                .filter(given ->
                        !(given.place() instanceof Span span && garbled.stream().anyMatch(span::overlaps)));
    }

    /** Whether it is a constraint whose only fault is Slurm's brackets or counts. */
    static boolean hasBracketsOrCounts(Given given) {
        String plain = given.value().replaceAll("\\*\\d+", "").replaceAll("\\[([^\\[\\]]*+)]", "($1)");
        if (!given.name().equals("constraint") || plain.equals(given.value())) {
            return false;
        }
        try {
            Constraints.parse(plain);
            return true;
        } catch (Problem malformed) {
            return false;
        }
    }

    static boolean startsAComponent(Given given) {
        return given.scanned().verdict() == JudgedOption.Verdict.STRAY
                && Directives.NEXT_COMPONENT.contains(given.value().toLowerCase(Locale.ROOT));
    }

    /** Splits sbatch's complaint into a message and help. Slurm's own first line is dropped where it says little. */
    static Finding finding(Rule rule, Place place, String complaint) {
        List<String> lines = complaint
                .lines()
                .filter(line -> !line.matches("Invalid .*specification.*|Job dependency problem|it has .*"))
                .toList();
        String[] parts = (lines.isEmpty() ? complaint : String.join("; ", lines)).split("; ", 2);
        String cause = parts[0].replaceFirst("\\.$", "");
        return rule.finding(
                        place,
                        cause.matches("[A-Z][a-z].*")
                                ? Character.toLowerCase(cause.charAt(0)) + cause.substring(1)
                                : cause)
                .withHelp(parts.length > 1 ? parts[1] : "");
    }
}

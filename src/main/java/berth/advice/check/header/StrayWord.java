package berth.advice.check.header;

import berth.advice.check.*;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Header;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.*;
import berth.slurm.*;
import berth.slurm.option.*;
import berth.slurm.option.Scanned;
import java.util.*;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.*;
import java.util.stream.*;
import java.util.stream.Stream;

final class StrayWord implements Rule {

    @Override
    public String code() {
        return "stray-word";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A directive has a word that belongs to no option, so `sbatch` refuses the script. The usual causes \
                are a space around `=` or inside a value, missing dashes, and a remark with no `#`.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        List<Given> all = Syntax.legible(subject).toList();
        var seen = new HashSet<Header.Directive>();
        var findings = new ArrayList<Finding>();
        for (int i = 0; i < all.size(); i++) {
            Given given = all.get(i);
            Optional<Header.Directive> directive = subject.header().directiveAt(given.place());
            if (given.scanned().verdict() != Scanned.Verdict.STRAY
                    || Syntax.startsAComponent(given)
                    || directive.isEmpty()
                    || !seen.add(directive.get())) {
                continue;
            }
            boolean follows = i > 0
                    && subject.header().directiveAt(all.get(i - 1).place()).equals(directive);
            int last = i;
            while (last + 1 < all.size()
                    && all.get(last + 1).scanned().verdict() == Scanned.Verdict.STRAY
                    && subject.header().directiveAt(all.get(last + 1).place()).equals(directive)) {
                last++;
            }
            var words = new Span(span(given).start(), span(all.get(last)).end());
            if (!follows) {
                findings.add(leading(given, words, directive.get(), subject));
            } else if (all.get(i - 1).scanned().isKnown()) {
                findings.add(following(all.get(i - 1), words, subject));
            }
        }
        return findings.stream();
    }

    private Finding leading(Given given, Span words, Header.Directive directive, Subject subject) {
        Finding finding = stray(words, subject);
        if (words.start() == directive.options().start() && !given.value().contains("=")) {
            return finding.withMessage("\"" + given.value() + "\" is stuck to #SBATCH, and is no option")
                    .withFix(Fix.replace(span(given), ""));
        }
        String text = words.in(subject.text());
        String dashed = "--" + text.replaceFirst("^-++\\h*+", "");
        boolean option =
                Scanned.option(dashed.substring(2).split("[=\\h]", 2)[0]).isPresent() && isSound(dashed);
        return option
                ? finding.help(
                        "an option starts with two dashes, and no space",
                        Fix.replace(words, dashed).asSafe())
                : finding.withHelp("to keep it as a remark, put # before it");
    }

    private Finding following(Given option, Span words, Subject subject) {
        String rest = words.in(subject.text());
        var both = new Span(span(option).start(), words.end());
        if (rest.equals("\\")) {
            return finding(words, "a directive cannot go on to the next line")
                    .help(
                            "start each line with #SBATCH",
                            Fix.replace(new Span(span(option).end(), words.end()), "")
                                    .asSafe());
        }
        String value = option.value().equals("=") ? "" : option.value();
        String joined = "--" + option.name() + "=" + value + rest.replaceAll("(?<=,)\\h++", "");
        boolean unit = option.name().startsWith("mem") && rest.matches("(?i)[KMGT]B?");
        if ((value.isEmpty() || value.endsWith(",") || rest.startsWith(",") || unit) && isSound(joined)) {
            return finding(both, "a space cuts the value of --" + option.name() + " short")
                    .help("delete the space", Fix.replace(both, joined).asSafe());
        }
        if (List.of("job-name", "comment").contains(option.name())) {
            return finding(both, "a value with a space needs quotes")
                    .withFix(Fix.replace(both, Given.word(option.name(), (value + " " + rest).strip())));
        }
        return stray(words, subject).help("to keep it as a remark, put # before it", Fix.insert(words.start(), "# "));
    }

    private Finding stray(Span words, Subject subject) {
        return finding(words, "\"" + words.in(subject.text()) + "\" belongs to no option");
    }

    private static boolean isSound(String options) {
        return Scanned.line(options).stream().allMatch(Scanned::isSound);
    }

    private static Span span(Given inADirective) {
        return (Span) inADirective.place();
    }
}

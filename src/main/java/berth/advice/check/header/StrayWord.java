package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Header;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.slurm.option.JudgedOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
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

        Map<Integer, List<Given>> byLine = WrittenOptions.legible(subject)
                .filter(given -> given.place() instanceof Span && !WrittenOptions.startsAComponent(given))
                .collect(Collectors.groupingBy(
                        given -> subject.lines().numberAt(span(given).start()), TreeMap::new, Collectors.toList()));
        return byLine.values().stream().flatMap(line -> firstOn(line, subject).stream());
    }

    /** Stray words in a row are one mistake, and those after an unknown option may be its own. */
    private Optional<Finding> firstOn(List<Given> line, Subject subject) {
        List<Given> before = line.stream().takeWhile(given -> !isStray(given)).toList();
        List<Given> strays =
                line.stream().skip(before.size()).takeWhile(StrayWord::isStray).toList();
        if (strays.isEmpty()) {
            return Optional.empty();
        }
        var words =
                new Span(span(strays.getFirst()).start(), span(strays.getLast()).end());
        if (before.isEmpty()) {
            return Optional.of(leading(
                    strays.getFirst(),
                    words,
                    subject.header().directiveAt(words).orElseThrow(),
                    subject));
        }
        return before.getLast().scanned().isKnown()
                ? Optional.of(following(before.getLast(), words, subject))
                : Optional.empty();
    }

    private static boolean isStray(Given given) {
        return given.scanned().verdict() == JudgedOption.Verdict.STRAY;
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
                JudgedOption.option(dashed.substring(2).split("[=\\h]", 2)[0]).isPresent() && isSound(dashed);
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
        if (List.of("job-name", "comment").contains(option.name()) || continuesAPath(option, rest)) {
            return finding(both, "a value with a space needs quotes")
                    .withFix(Fix.replace(both, Given.word(option.name(), (value + " " + rest).strip())));
        }
        return stray(words, subject).help("to keep it as a remark, put # before it", Fix.insert(words.start(), "# "));
    }

    /** After a name that has its extension, or in plain prose, the words are more likely a remark. */
    private static boolean continuesAPath(Given option, String rest) {
        return List.of("output", "error", "input", "chdir").contains(option.name())
                && !option.value().matches(".*\\.\\w+|/dev/null")
                && rest.matches("\\S+|.*[./%]\\w.*");
    }

    private Finding stray(Span words, Subject subject) {
        return finding(words, "\"" + words.in(subject.text()) + "\" belongs to no option");
    }

    private static boolean isSound(String options) {
        return JudgedOption.line(options).stream().allMatch(JudgedOption::isSound);
    }

    private static Span span(Given inADirective) {
        return (Span) inADirective.place();
    }
}

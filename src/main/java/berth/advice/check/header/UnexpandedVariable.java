package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Header;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.slurm.option.JudgedOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class UnexpandedVariable implements Rule {

    /** Group 1 or 2 is a variable's name. */
    private static final Pattern EXPANSION =
            Pattern.compile("\\$\\{(\\w++)}|\\$(\\w++)|\\$[{(]|`|^~(?=[\\w.-]*+(?:/|$))");

    private static final Set<String> STREAMS = Set.of("output", "error", "input");
    private static final Set<String> LABELS = Set.of("job-name", "wckey", "mail-user", "export");
    private static final Map<String, String> FIELDS = Map.ofEntries(
            Map.entry("SLURM_JOB_ID", "%j"),
            Map.entry("SLURM_JOBID", "%j"),
            Map.entry("SLURM_ARRAY_JOB_ID", "%A"),
            Map.entry("SLURM_ARRAY_TASK_ID", "%a"),
            Map.entry("SLURM_JOB_NAME", "%x"),
            Map.entry("SLURMD_NODENAME", "%N"),
            Map.entry("USER", "%u"),
            Map.entry("LOGNAME", "%u"));

    @Override
    public String code() {
        return "unexpanded-variable";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                No shell reads a directive, so `$NAME`, `$(command)` and `~` stay as they are. In a file name, use \
                `%j` and its like, which `--fix` puts in for the variables that have one. Give any other such option \
                on the command line. Where the job would only get an odd name, this is a warning.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return subject.given().stream()
                .filter(given -> given.scanned().isKnown() && !given.name().equals("comment"))
                .filter(given -> EXPANSION.matcher(given.value()).find() && !isOverridden(given, subject))
                .flatMap(given -> given.place() instanceof Span span
                        ? Stream.of(unexpanded(given, span, subject))
                        : Stream.empty());
    }

    private static boolean isOverridden(Given given, Subject subject) {
        return given.scanned().isSound()
                && !subject.lastGiven(given.name()).orElseThrow().equals(given);
    }

    private Finding unexpanded(Given given, Span span, Subject subject) {
        MatchResult first =
                EXPANSION.matcher(given.value()).results().findFirst().orElseThrow();
        Header.Directive directive = subject.header().directiveAt(span).orElseThrow();
        boolean split = directive.isGarbled();
        boolean stream = STREAMS.contains(given.name());
        boolean onlyAName = stream ? given.value().indexOf('/', first.start()) < 0 : LABELS.contains(given.name());
        String shown = first.group().length() > 2 || first.group().matches("~|\\$\\w")
                ? first.group()
                : "what follows " + first.group();
        Finding finding = finding(
                        new Span(
                                span.start(),
                                split ? Math.max(span.end(), directive.options().end()) : span.end()),
                        "no shell reads a directive, so " + shown + " is not expanded")
                .errorIf(!onlyAName
                        || (split
                                && JudgedOption.line(directive.text()).stream().anyMatch(option -> !option.isKnown())))
                .withHelp("write the value out, or give --" + given.name()
                        + " on the command line, where your shell expands it");
        if (split) {
            return finding;
        }
        Optional<String> exact =
                stream ? replaced(given, name -> Optional.ofNullable(FIELDS.get(name))) : Optional.empty();
        if (exact.isPresent()) {
            boolean lacksAnArray = given.value().contains("SLURM_ARRAY_")
                    && subject.option("array").isEmpty();
            return (lacksAnArray
                            ? finding.note("the job is no array, so %A and %a would name no array and no task")
                            : finding)
                    .help(
                            "sbatch fills in % fields instead",
                            given.changedTo(exact.get()).safeIf(!lacksAnArray));
        }
        return replaced(given, name -> likely(name, stream, subject))
                .map(value -> finding.withFix(given.changedTo(value)))
                .orElse(finding);
    }

    /** "$J" is a typo for "%J". Of the caller's variables only the home folder is shown, since others may be secret. */
    private static Optional<String> likely(String name, boolean stream, Subject subject) {
        if (name.equals("HOME")) {
            return subject.caller().variable(name);
        }
        return stream
                ? Optional.ofNullable(name.matches("[AaJjNux]") ? "%" + name : FIELDS.get(name))
                : Optional.empty();
    }

    /** Empty unless every expansion has a replacement. */
    private static Optional<String> replaced(Given given, Function<String, Optional<String>> replacement) {
        Function<MatchResult, Optional<String>> of = found -> replacement.apply(
                found.group().equals("~") && given.value().startsWith("~/")
                        ? "HOME"
                        : Objects.requireNonNullElse(found.group(1), Objects.requireNonNullElse(found.group(2), "")));
        return EXPANSION.matcher(given.value()).results().map(of).allMatch(Optional::isPresent)
                ? Optional.of(EXPANSION
                        .matcher(given.value())
                        .replaceAll(found ->
                                Matcher.quoteReplacement(of.apply(found).orElseThrow())))
                : Optional.empty();
    }
}

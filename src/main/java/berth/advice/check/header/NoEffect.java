package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.slurm.option.JobOptions;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class NoEffect implements Rule {

    private static final Pattern OPTION = Pattern.compile("--([\\w-]+)");

    @Override
    public String code() {
        return "no-effect";
    }

    @Override
    public Severity severity() {
        return Severity.WARNING;
    }

    @Override
    public String manual() {
        return """
                The option is accepted and does nothing: beside another option, in a directive, or [on berth's own \
                queue](slurm.md).""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        Stream<Finding> inDirectives = subject.given().stream()
                .filter(given -> given.place() instanceof Span && JobOptions.NOT_FOR_DIRECTIVES.contains(given.name()))
                .map(given -> finding(given.place(), "--" + given.name() + " has no effect in a directive")
                        .help("give it on the command line", given.removed()));
        List<String> here = subject.isForOwnQueue() ? subject.options().warnings() : List.of();
        Stream<Finding> anywhere = Stream.concat(
                        here.stream(), subject.sbatchWarnings().stream().filter(NoEffect::isItsWarning))
                .distinct()
                .filter(warning -> !warning.startsWith("--cpus-per-gpu")
                        || !subject.doubts("gres", "gpus", "gpus-per-node", "gpus-per-task"))
                .map(warning -> finding(placeOf(warning, subject), warning));
        return Stream.concat(inDirectives, anywhere);
    }

    /** Whether one of sbatch's warnings is of this kind. */
    static boolean isItsWarning(String warning) {
        return warning.contains("has no effect");
    }

    private static Place placeOf(String warning, Subject subject) {
        Matcher option = OPTION.matcher(warning);
        return option.lookingAt() ? subject.placeOf(option.group(1)) : Place.WHOLE;
    }
}

package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.LenientRequest;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.model.Memory;
import berth.model.Refusal;
import berth.slurm.Times;
import berth.slurm.option.JudgedOption;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class BadValue implements Rule {

    /** Their values have had the same form in every release of Slurm, and no site adds to it. */
    private static final Set<String> SAME_EVERYWHERE = Set.of(
            "time", "time-min", "mem", "mem-per-cpu", "mem-per-gpu", "ntasks", "ntasks-per-node", "cpus-per-task");

    /** Without a count or a GPU, sbatch refuses these by themselves. */
    private static final Set<String> NEED_OTHERS = Set.of("mem-per-gpu", "gpus-per-task", "ntasks-per-gpu");

    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d{1,9})?)([MGT])(?:i?B|i)?");
    private static final Pattern TIME = Pattern.compile(
            "(?i)(?=\\d)(?:(\\d{1,4})d(?:ays?)?)?(?:(\\d{1,4})h(?:rs?|ours?)?)?(?:(\\d{1,6})m(?:ins?|inutes?)?)?");

    @Override
    public String code() {
        return "bad-value";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                An option has no value, or one that `sbatch` cannot read. `--fix` rewrites a size or a time whose \
                meaning is plain, such as `1.5G` or `2h`. On a real cluster only counts, sizes and times are judged, \
                and the rest is left to the cluster.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        Stream<Finding> unreadable = WrittenOptions.legible(subject).flatMap(given -> switch (given.scanned()
                .verdict()) {
            case MISSING_VALUE ->
                Stream.of(finding(given.place(), "--" + given.name() + " needs a value")
                        .withHelp("give one, or leave the option out"));
            case BAD_VALUE ->
                subject.isForOwnQueue() || SAME_EVERYWHERE.contains(given.name())
                        ? Stream.of(bad(given, given.scanned().complaint()))
                        : Stream.empty();
            case SOUND, UNKNOWN, UNSUPPORTED, STRAY -> Stream.empty();
        });
        Stream<Finding> refused = subject.clashes().stream()
                .filter(clash ->
                        clash.names().size() == 1 && subject.isForOwnQueue() && !missesAMistakenOption(clash, subject))
                .flatMap(clash -> WrittenOptions.legible(subject)
                        .filter(subject.lastGiven(clash.names().getFirst()).orElseThrow()::equals)
                        .filter(given -> !WrittenOptions.hasBracketsOrCounts(given))
                        .map(given -> bad(given, clash.problem().getMessage())));
        return Stream.concat(unreadable, refused);
    }

    private static boolean missesAMistakenOption(LenientRequest.Clash clash, Subject subject) {
        String name = clash.names().getFirst();
        return NEED_OTHERS.contains(name)
                && Stream.of("gres", "gpus", "gpus-per-node", "gpus-per-task", "nodes", "ntasks", "ntasks-per-node")
                        .anyMatch(other -> !other.equals(name) && subject.doubts(other));
    }

    private Finding bad(Given given, String complaint) {
        Finding finding = WrittenOptions.finding(this, given.place(), complaint);
        if (!finding.message().contains("--" + given.name())) {
            finding = finding.withMessage("bad value for --" + given.name() + ": " + finding.message());
        }
        if (given.name().equals("licenses")) {
            finding = finding.note(Refusal.ADAPT);
        }
        Optional<String> meant = given.name().startsWith("time")
                ? time(given.value())
                : given.name().matches("mem|mem-per-.*|tmp") ? size(given.value()) : Optional.empty();
        return meant.filter(value -> JudgedOption.line(Given.word(given.name(), value))
                                .getFirst()
                                .isSound()
                        && !given.scanned().isSound())
                .map(value -> given.changedTo(value).asSafe())
                .map(finding::withFix)
                .orElse(finding);
    }

    private static Optional<String> size(String text) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            return Optional.empty();
        }
        long unit = 1L << (10 * "MGT".indexOf(size.group(2).toUpperCase(Locale.ROOT)));
        return Optional.of(new Memory((long) Math.ceil(Double.parseDouble(size.group(1)) * unit)).toString());
    }

    private static Optional<String> time(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches()) {
            return Optional.empty();
        }
        return Optional.of(Times.full(Duration.ofDays(number(time.group(1)))
                .plusHours(number(time.group(2)))
                .plusMinutes(number(time.group(3)))));
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }
}

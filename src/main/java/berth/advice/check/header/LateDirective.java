package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Lines.Line;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.advice.check.UnreadDirective;
import berth.advice.shell.Command;
import berth.advice.shell.Script;
import berth.slurm.option.JudgedOption;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class LateDirective implements Rule {

    private static final Set<String> SET_UP =
            Set.of("set", "shopt", "umask", "ulimit", "cd", "source", ".", "module", "ml");

    @Override
    public String code() {
        return "late-directive";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                `sbatch` stops reading directives at the first command, and says nothing of those below it. This is \
                a warning if the header gives the same options anyway, or if they follow the last command, where \
                people keep spare ones. `--fix` moves them only past set-up such as `set -e` or `module load`. Lines \
                in a here-document, in quotes or after the final `exit` are left alone.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        List<UnreadDirective> late = subject.unread().stream()
                .filter(unread -> unread.cause() == UnreadDirective.Cause.LATE)
                .toList();
        if (late.isEmpty()) {
            return Stream.empty();
        }
        Line command = subject.header().rest().findFirst().orElseThrow();
        List<String> lost = late.stream()
                .flatMap(unread -> unread.lostFrom(subject).stream())
                .map(option -> "--" + option.name())
                .distinct()
                .toList();
        Finding finding = finding(
                        late.getFirst().line().span(),
                        late.size() == 1
                                ? "this directive comes after the first command, so sbatch ignores it"
                                : "this directive and " + (late.size() - 1)
                                        + " more come after the first command, so sbatch ignores them")
                .errorIf(!lost.isEmpty() && !areSpare(late, subject))
                .note("the first command is on line " + command.number())
                .help(
                        "move " + (late.size() == 1 ? "it" : "them") + " above that line",
                        moved(late, subject).safeIf(areSurelyMeant(late, lost, subject)));
        return Stream.of(lost.isEmpty() ? finding : finding.note("the job does not get " + String.join(", ", lost)));
    }

    /** Whether they all follow the last command, where people keep directives for later. */
    private static boolean areSpare(List<UnreadDirective> late, Subject subject) {
        int first = late.getFirst().line().start();
        return subject.body()
                .map(Script::commands)
                .filter(commands -> commands.stream().allMatch(command -> command.start() < first))
                .isPresent();
    }

    private static Fix moved(List<UnreadDirective> late, Subject subject) {
        String lines = late.stream().map(unread -> unread.line().text() + "\n").collect(Collectors.joining());
        return late.stream()
                .map(unread -> Fix.replace(subject.lines().whole(unread.line()), ""))
                .reduce(Fix.insert(subject.header().insertionPoint(), lines), Fix::and);
    }

    /** Not if they override each other or the header, use the script's variables, or stand in a branch or below any work. */
    private static boolean areSurelyMeant(List<UnreadDirective> late, List<String> lost, Subject subject) {
        List<JudgedOption> options =
                late.stream().flatMap(unread -> unread.options().stream()).toList();
        int last = late.getLast().line().start();
        return options.size() == lost.size()
                && options.stream()
                        .allMatch(option -> option.isSound() && !option.value().contains("$"))
                && subject.body()
                        .flatMap(body -> body.commands().stream()
                                .filter(command -> command.start() > last)
                                .findFirst())
                        .filter(Command::certain)
                        .isPresent()
                && subject.body().stream()
                        .flatMap(body -> body.commands().stream())
                        .takeWhile(command -> command.start() < last)
                        .allMatch(command ->
                                command.certain() && (command.declares() || SET_UP.contains(command.name())));
    }
}

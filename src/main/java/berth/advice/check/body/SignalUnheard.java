package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Subject;
import berth.advice.shell.Command;
import berth.advice.shell.Context;
import berth.model.Request;
import berth.slurm.Signals;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

final class SignalUnheard implements BodyRule {
    @Override
    public String code() {
        return "signal-unheard";
    }

    @Override
    public String manual() {
        return """
                The warning that `--signal` asks for reaches nothing in time. Without `B:` it goes only to steps, so start \
                the program with `srun`. With `B:` it goes only to the script's shell, which runs a trap only between \
                commands, so start the program in the background and `wait` for it.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        Request.Warning warning = subject.request().warning();
        if (warning == null) {
            return Stream.empty();
        }
        String signal = Signals.name(warning.signal());
        boolean trapped = body.script().named("trap").stream().anyMatch(trap -> catches(trap, warning.signal()));
        if (warning.toBatchShell()) {
            return trapped ? lateTrap(subject, body, signal) : Stream.empty();
        }
        return Payload.main(Payload.ifLocal(body)).stream().map(main -> noStep(subject, main, signal, trapped));
    }

    private static boolean catches(Command trap, int signal) {
        return trap.arguments().stream()
                .skip(1)
                .anyMatch(word -> word.value().flatMap(Signals::parse).equals(Optional.of(signal)));
    }

    private Finding noStep(Subject subject, Call main, String signal, boolean trapped) {
        Finding finding = finding(
                        subject.placeOf("signal"),
                        "only steps get this %s, and the script starts none".formatted(signal))
                .note("%s on line %d runs in the script's own shell"
                        .formatted(
                                main.name(),
                                subject.lines().numberAt(main.place().start())));
        Given option = subject.option("signal").orElseThrow();
        if (trapped) {
            return finding.help(
                    "send it to the shell, for the script's trap",
                    option.changedTo("B:" + option.value().replaceFirst("^R:", "")));
        }
        return finding.help(
                "start it with srun; or write B: before the signal, and pass it on from a trap",
                CommandEdits.under("srun", main));
    }

    private Stream<Finding> lateTrap(Subject subject, Body body, String signal) {
        List<Call> work = Payload.of(body);
        // A loop of short commands gives the trap its turn, and exec hands the signal to the program.
        if (work.size() != 1 || !body.script().named("wait", "exec").isEmpty()) {
            return Stream.empty();
        }
        return Payload.main(work).filter(main -> !main.outermost().command().in(Context.BACKGROUND)).stream()
                .map(main -> {
                    Command command = main.outermost().command();
                    boolean endsLine = subject.lines().at(command.end() - 1).end() == command.end();
                    return finding(
                                    main.place(),
                                    "the trap for %s cannot run until %s has ended"
                                            .formatted(signal, main.name().isEmpty() ? "this" : main.name()))
                            .help(
                                    "run it in the background, and wait for it",
                                    endsLine ? Optional.of(Fix.insert(command.end(), " & wait $!")) : Optional.empty());
                });
    }
}

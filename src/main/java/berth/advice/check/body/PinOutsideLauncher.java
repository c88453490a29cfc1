package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

final class PinOutsideLauncher implements BodyRule {
    @Override
    public String code() {
        return "pin-outside-launcher";
    }

    @Override
    public String manual() {
        return """
                [`berth pin`](binding.md#berth-pin) starts `srun`, `mpirun` or `torchrun`, so it pins the launcher, once, and not each \
                rank. Put it between the launcher and the program. With `--no-mask` there is no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        return body.calls().stream()
                .filter(PinOutsideLauncher::startsRanks)
                .flatMap(launcher ->
                        pinAround(launcher)
                                .filter(PinCalls::setsTheMask)
                                .map(pin -> report(subject, pin, launcher))
                                .stream());
    }

    /** A trainer with one worker is a rank itself. */
    private static boolean startsRanks(Call call) {
        return switch (call.kind()) {
            case SRUN, MPIRUN -> true;
            case TRAINER ->
                !call.options()
                        .count("nproc-per-node", "num-gpus", "num-processes")
                        .equals(Optional.of(1));
            case WRAPPER, DOCKER, OTHER -> false;
        };
    }

    /** With nothing but wrappers in between. */
    private static Optional<Call> pinAround(Call launcher) {
        return Stream.iterate(launcher.parent(), Objects::nonNull, Call::parent)
                .takeWhile(call -> call.kind() == Kind.WRAPPER)
                .filter(PinCalls::isPin)
                .findFirst();
    }

    private Finding report(Subject subject, Call pin, Call launcher) {
        Finding finding = finding(
                pin.place(),
                "berth pin is outside %s, so it pins the launcher and not each rank".formatted(launcher.name()));
        if (launcher.kind() == Kind.TRAINER) {
            return finding.withHelp("leave it out, or write: torchrun --no-python berth pin -- python SCRIPT");
        }
        var words = new Span(
                pin.words().getFirst().start(),
                pin.options().operands().getFirst().start());
        return finding.help(
                "put it between the launcher and the program",
                pin.editable(Fix.replace(words, ""))
                        .flatMap(removal -> PinCalls.inserted(launcher, words.in(subject.text()))
                                .map(removal::and)));
    }
}

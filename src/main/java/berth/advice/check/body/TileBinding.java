package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Given;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class TileBinding implements Rule {
    private static final Pattern TILE = Pattern.compile("(?i)((gres[/:])?gpu:)?(verbose,)?tile");

    @Override
    public String code() {
        return "tile-binding";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                `--gpu-bind=tile` is berth's own, and the target is a real Slurm, which knows only whole GPUs and \
                refuses it. Start the program through [`berth pin --cell tile`](binding.md#berth-pin), which gives each rank the \
                same tile on any target.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        if (subject.isForOwnQueue()) {
            return Stream.empty();
        }
        List<Call> sruns = Body.of(subject).stream()
                .flatMap(body -> body.calls().stream())
                .filter(call -> call.kind() == Call.Kind.SRUN)
                .toList();
        return Stream.concat(
                subject
                        .anyOption("gpu-bind", "tres-bind")
                        .filter(given -> TILE.matcher(given.scanned().value()).matches())
                        .map(given -> ofJob(given, sruns))
                        .stream(),
                sruns.stream()
                        .flatMap(srun -> bindingOf(srun)
                                .filter(option -> option.value()
                                        .filter(TILE.asMatchPredicate())
                                        .isPresent())
                                .map(option -> ofStep(srun, option))
                                .stream()));
    }

    /** Every srun that names no binding would have inherited the job's. */
    private Finding ofJob(Given given, List<Call> sruns) {
        Optional<Fix> pinned = sruns.stream()
                .filter(srun -> bindingOf(srun).isEmpty())
                .map(srun -> PinCalls.inserted(srun, true))
                .reduce((all, next) -> all.flatMap(fix -> next.map(fix::and)))
                .flatMap(all -> all);
        return report(given.place(), "sbatch", pinned.map(given.removed()::and));
    }

    private Finding ofStep(Call srun, CallOptions.Option option) {
        return report(
                        srun.place(option.span()),
                        "srun",
                        PinCalls.inserted(srun, true).map(option.changedTo("none")::and))
                .errorIf(srun.certain());
    }

    private Finding report(Place place, String command, Optional<Fix> correction) {
        return finding(place, "Slurm cannot bind tasks to tiles, so its " + command + " refuses this")
                .withLabel("berth's own value")
                .help("start the program with " + PinCalls.command(true), correction);
    }

    private static Optional<CallOptions.Option> bindingOf(Call srun) {
        return srun.options().get("gpu-bind", "tres-bind");
    }
}

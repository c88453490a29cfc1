package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Subject;
import berth.advice.check.body.MemoryNeed;
import java.util.Optional;
import java.util.stream.Stream;

final class MemoryUnit implements Rule {

    private static final int LIKELY_TOO_SMALL = 64;
    private static final int LIKELY_TOO_SMALL_WITH_GPUS = 256;

    @Override
    public String code() {
        return "memory-unit";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A size with no unit is in megabytes, so `--mem=16` asks for 16 MB. Up to 64 MB, or 256 MB in a job \
                with GPUs, is a warning; for `--mem-per-cpu`, half of that. It is an error if the job gets 32 MB or \
                less and runs what cannot fit in that: `torchrun` and its like, R, Julia, MATLAB, Jupyter, or Python \
                with a GPU. Write `16M` if that is what you mean.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return Stream.of("mem", "mem-per-cpu", "mem-per-gpu")
                .flatMap(name -> subject.option(name).stream())
                .filter(given -> given.value().matches("[1-9]\\d{0,3}"))
                .flatMap(given -> tooSmall(given, subject).stream());
    }

    private Optional<Finding> tooSmall(Given given, Subject subject) {
        int megabytes = Integer.parseInt(given.value());
        int weighed = megabytes * (given.name().equals("mem-per-cpu") ? 2 : 1);
        if (weighed > (subject.request().resources().gpusOn(1) > 0 ? LIKELY_TOO_SMALL_WITH_GPUS : LIKELY_TOO_SMALL)) {
            return Optional.empty();
        }
        return Optional.of(finding(
                        given.place(),
                        "--" + given.name() + "=" + given.value() + " asks for " + given.value() + " megabytes")
                .errorIf(MemoryNeed.exceeds(subject, given.name(), megabytes))
                .withLabel("has no unit")
                .help("add G for gigabytes; or M, if so little is meant", given.changedTo(given.value() + "G")));
    }
}

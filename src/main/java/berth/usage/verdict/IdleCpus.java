package berth.usage.verdict;

import berth.device.Quantities;
import berth.model.Resources;
import berth.usage.JobUse;
import berth.usage.Measure;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The job asked for CPUs that it left idle. */
final class IdleCpus implements Rule {
    private static final int LEAST_SPARE = 3;

    @Override
    public String code() {
        return "idle-cpus";
    }

    @Override
    public Optional<Finding> judge(Evidence evidence) {
        Resources asked = evidence.asked();
        boolean chosen = asked.exclusive()
                || Stream.of(asked.cpusPerTask(), asked.cpusPerGpu(), asked.cpusPerNode())
                        .anyMatch(Objects::nonNull)
                || asked.tasksOn(1) > 1;
        if (!chosen || !evidence.completed() || !evidence.allGpusJudged()) {
            return Optional.empty();
        }
        return evidence.cores().flatMap(cores -> judge(evidence, cores));
    }

    private Optional<Finding> judge(Evidence evidence, Measure cores) {
        JobUse job = evidence.job();
        int cpus = job.grant().cpus();
        // A GPU needs a thread to drive it, and another to feed it.
        int needed = Math.max(
                Need.Cpus.toCover(cores).inAll(), 2 * evidence.working().size());
        if (needed * 2 > cpus || cpus - needed < LEAST_SPARE) {
            return Optional.empty();
        }
        String message = "%s of %d CPUs were busy on average, and %s at most"
                .formatted(Quantities.decimals(cores.mean(), 1), cpus, Quantities.decimals(cores.peak(), 1));
        long tasks = job.demand().resources().tasksOn(evidence.nodes());
        return Optional.of(Finding.of(this, Verdict.Level.ADVICE, message)
                .withHelp(
                        tasks > needed
                                ? "its " + tasks
                                        + " tasks run only if srun or mpirun starts them; one program needs --ntasks=1"
                                : "a program uses more CPUs only if it is told to start more threads or workers")
                .withNeed(new Need.Cpus(needed)));
    }
}

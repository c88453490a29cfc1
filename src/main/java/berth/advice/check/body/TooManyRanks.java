package berth.advice.check.body;

import berth.advice.check.Finding;
import berth.advice.check.Subject;
import berth.advice.check.body.Call.Kind;
import berth.model.Text;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class TooManyRanks implements BodyRule {
    private static final Pattern OPEN_MPI = Pattern.compile("(?i)\\b(module|ml)\\b[^\\n]{0,200}openmpi");
    private static final Pattern OVERSUBSCRIBES = Pattern.compile("(?i)oversubscribe");

    @Override
    public String code() {
        return "too-many-ranks";
    }

    @Override
    public String manual() {
        return """
                `srun` or `mpirun` starts more processes than the job has tasks. `srun` and Open MPI refuse, and other \
                MPIs crowd the job's CPUs. Ask for as many tasks, or leave the count to the launcher, which takes the \
                job's. A count below the request is no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject, Body body) {
        boolean countsSlots = body.mentions(OPEN_MPI);
        boolean meant = body.mentions(OVERSUBSCRIBES);
        return JobShape.of(subject).filter(job -> !meant && !job.resources().overcommit()).stream()
                .flatMap(job -> body.certain()
                        .filter(call -> call.options().complete() && !leavesTheJob(call))
                        .flatMap(call -> count(call).stream()
                                .filter(option ->
                                        isTooMany(job, call, option.count().orElse(0), countsSlots))
                                .map(option -> report(job, call, option))));
    }

    private static Optional<CallOptions.Option> count(Call call) {
        return switch (call.kind()) {
            case SRUN -> call.options().get("ntasks");
            case MPIRUN -> call.options().get("n", "np", "c");
            case WRAPPER, TRAINER, DOCKER, OTHER -> Optional.empty();
        };
    }

    private static boolean leavesTheJob(Call call) {
        return call.options()
                .has(
                        "jobid",
                        "overcommit",
                        "hostfile",
                        "machinefile",
                        "f",
                        "H",
                        "host",
                        "hosts",
                        "rankfile",
                        "use-hwthread-cpus");
    }

    private static boolean isTooMany(JobShape job, Call call, long ranks, boolean countsSlots) {
        if (job.tasks().filter(tasks -> ranks > tasks).isEmpty()) {
            return false;
        }
        if (call.kind() == Kind.MPIRUN && countsSlots && job.namesTasks()) {
            return true;
        }
        // One task's CPUs may well be divided among several processes.
        return job.cpus()
                .filter(cpus -> ranks * call.options().count("cpus-per-task").orElse(1) > cpus)
                .isPresent();
    }

    private Finding report(JobShape job, Call call, CallOptions.Option option) {
        int ranks = option.count().orElseThrow();
        Finding finding = finding(
                call.place(option.span()),
                "%s starts %d processes, and the job has %s"
                        .formatted(call.name(), ranks, Text.count(job.tasks().orElseThrow(), "task")));
        return job.namesTasks()
                ? finding.help(
                        "use the job's count, or ask for %d tasks".formatted(ranks),
                        call.editable(option.changedTo("\"$SLURM_NTASKS\"")))
                : finding.withHelp("ask for --ntasks=" + ranks);
    }
}

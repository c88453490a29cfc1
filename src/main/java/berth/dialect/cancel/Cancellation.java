package berth.dialect.cancel;

import berth.dialect.Call;
import berth.dialect.Refusals;
import berth.embedded.Slices;
import berth.embedded.Steps;
import berth.engine.JobFilter;
import berth.model.ArrayPart;
import berth.model.Control;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Rejection;
import berth.os.Libc;
import berth.schedule.Changes;
import berth.slurm.Denial;
import berth.slurm.JobText;
import berth.slurm.option.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One use of scancel: chooses the jobs and steps, cancels or signals them, and gives the exit status. */
final class Cancellation {

    /** Slurm exits with its error number, of which a status keeps the low byte. This is for an unknown step. */
    private static final int NO_SUCH_STEP = 225;

    /** The same for another user's job, and step. */
    private static final int FOREIGN_JOB = 210;

    private static final int FOREIGN_STEP = 218;

    /** An operand. */
    record Named(String text, JobRef job, @Nullable Integer step) {}

    /** A job that was chosen, cut down to the tasks that were named. */
    private record Target(Job job, @Nullable Integer step) {
        String label() {
            return JobText.id(job) + (step == null ? "" : "." + step);
        }

        /** A task with an id of its own is found without a search of its array. */
        JobRef ref() {
            return job.id().equals(job.family()) || job.count() > 1 || job.run() == null
                    ? JobRef.exactly(job)
                    : JobRef.of(job.id());
        }
    }

    private final Call call;
    private final Arguments options;
    private final CancelFilter filter;
    private final Optional<Integer> signal;
    private final StringBuilder report = new StringBuilder();
    private int status;

    Cancellation(Call call, Arguments options, CancelFilter filter, Optional<Integer> signal) {
        this.call = call;
        this.options = options;
        this.filter = filter;
        this.signal = signal;
    }

    int of(List<Named> named) {
        boolean plain = filter.isEmpty()
                && signal.isEmpty()
                && !options.has("interactive")
                && named.stream().allMatch(each -> each.step == null);
        if (plain) {
            cancel(named);
        } else {
            act(choose(named).stream()
                    .filter(this::isPermitted)
                    .filter(this::isConfirmed)
                    .toList());
        }
        if (!options.has("quiet") && !report.isEmpty()) {
            call.say(report.toString());
        }
        return status;
    }

    /** As on Slurm, a job that has gone already is no failure here. */
    private void cancel(List<Named> named) {
        Map<JobId, List<Job>> jobs = options.has("verbose")
                ? byId(call.unfinishedAndRecent(ids(named)).jobs())
                : Map.of();
        call.engine().control(call.actor(), named.stream().map(Named::job).toList(), new Control.Cancel()).stream()
                .filter(rejection -> rejection.cause() == Rejection.Cause.FOREIGN)
                .map(rejection -> rejection.job().id())
                .distinct()
                .forEach(id -> refuse(FOREIGN_JOB, "job id " + id + ": " + Denial.ACCESS));
        for (Named each : named) {
            List<Job> found = jobs.getOrDefault(each.job.id(), List.of()).stream()
                    .filter(each.job::matches)
                    .toList();
            note("Terminating job " + each.text);
            Indices tasks = each.job.tasks();
            if (found.isEmpty()
                    || (tasks != null
                            && found.stream()
                                            .mapToInt(job -> part(job, each.job).count())
                                            .sum()
                                    < tasks.size())) {
                note("error: Kill job error on job id " + each.text + ": " + Denial.JOB_ID);
            } else if (found.stream().allMatch(job -> job.state().isFinal())) {
                note("error: Kill job error on job id " + each.text + ": " + Denial.JOB_OVER);
            }
        }
    }

    private List<Target> choose(List<Named> named) {
        List<Job> unfinished =
                call.engine().snapshot(new JobFilter(ids(named), null)).jobs();
        var targets = new ArrayList<Target>();
        if (named.isEmpty()) {
            unfinished.stream().filter(filter).forEach(job -> targets.add(new Target(job, null)));
        }
        Map<JobId, List<Job>> jobs = byId(named.isEmpty() ? List.of() : unfinished);
        for (Named each : named) {
            List<Job> found = jobs.getOrDefault(each.job.id(), List.of()).stream()
                    .filter(each.job::matches)
                    .toList();
            List<Job> chosen = found.stream().filter(filter).toList();
            if (found.isEmpty()) {
                fail(1, (each.step == null ? "job id " : "job step id ") + each.text + ": " + Denial.JOB_ID);
            } else if (!cancels() && !chosen.isEmpty() && chosen.stream().allMatch(job -> job.run() == null)) {
                fail(1, "job id " + each.text + ": " + Refusals.reason(Rejection.Cause.PENDING));
            }
            chosen.forEach(job -> targets.add(new Target(part(job, each.job), each.step)));
        }
        if (targets.isEmpty() && !filter.isEmpty()) {
            note("error: No active jobs match ALL job filters, including: " + filter.description());
        }
        // A job that waits has nothing to signal.
        return targets.stream()
                .filter(target -> target.job.run() != null || (cancels() && target.step == null))
                .toList();
    }

    private boolean isPermitted(Target target) {
        boolean permitted = call.actor().governs(target.job);
        if (!permitted && target.step == null) {
            refuse(FOREIGN_JOB, "job id " + target.label() + ": " + Denial.ACCESS);
        } else if (!permitted) {
            refuse(FOREIGN_STEP, "job step id " + JobText.id(target.job) + ": " + Denial.USER);
        }
        return permitted;
    }

    private boolean isConfirmed(Target target) {
        while (options.has("interactive")) {
            call.relay()
                    .out("%s %s_id=%s name=%s partition=%s [y/n]? "
                            .formatted(
                                    cancels() ? "Cancel" : "Signal",
                                    target.step == null ? "job" : "step",
                                    target.label(),
                                    call.shown(target.job.request().name()),
                                    String.join(",", target.job.partitions())));
            String answer = call.relay().readLine().orElse("n").strip().toLowerCase(Locale.ROOT);
            if (answer.startsWith("y") || answer.startsWith("n")) {
                return answer.startsWith("y");
            }
        }
        return true;
    }

    /** On the engine's thread, so that --state=PENDING spares what has started since. */
    private List<JobRef> stillChosen(List<JobRef> jobs, Changes changes) {
        return jobs.stream()
                .flatMap(ref -> changes.controller()
                        .family(ref.id())
                        .filter(ref::matches)
                        .filter(filter)
                        .map(job -> new Target(part(job, ref), null).ref()))
                .toList();
    }

    private void act(List<Target> targets) {
        List<JobRef> jobs = targets.stream()
                .filter(target -> target.step == null)
                .map(Target::ref)
                .toList();
        Control control = cancels() ? new Control.Cancel() : new Control.Signal(signal.orElseThrow(), recipients());
        for (List<JobRef> slice : Slices.of(jobs, control, call.engine())) {
            call.engine().change(call.actor(), changes -> changes.control(stillChosen(slice, changes), control));
        }
        String scope = options.has("full") ? "full job " : options.has("batch") ? "batch job " : "job ";
        for (Target target : targets) {
            note(signal.map(number -> "Signal " + number + " to ").orElse("Terminating ")
                    + (target.step == null ? scope : "step ")
                    + target.label());
            if (target.step != null && !reachStep(target.job.id(), target.step)) {
                fail(NO_SUCH_STEP, "job step id " + JobText.id(target.job) + ": " + Denial.JOB_ID);
            }
        }
    }

    private boolean reachStep(JobId job, int step) {
        Steps steps = call.engine().steps();
        return cancels()
                ? steps.cancel(call.actor(), job, step, Libc.SIGKILL)
                : steps.signal(call.actor(), job, step, signal.orElseThrow());
    }

    /** As on Slurm, KILL is another way to say "cancel". */
    private boolean cancels() {
        return signal.orElse(Libc.SIGKILL) == Libc.SIGKILL;
    }

    private Control.Signal.Recipients recipients() {
        return options.has("full")
                ? Control.Signal.Recipients.EVERYTHING
                : options.has("batch") ? Control.Signal.Recipients.BATCH_SHELL : Control.Signal.Recipients.STEPS;
    }

    private static Job part(Job job, JobRef ref) {
        ArrayPart array = job.array();
        return array == null || ref.tasks() == null
                ? job
                : job.withArray(array.only(array.indices().and(ref.tasks())));
    }

    private static Set<JobId> ids(List<Named> named) {
        return named.stream().map(each -> each.job.id()).collect(Collectors.toSet());
    }

    /** A task is found by its own id and by its array's. */
    private static Map<JobId, List<Job>> byId(List<Job> jobs) {
        var byId = new HashMap<JobId, List<Job>>();
        for (Job job : jobs) {
            Stream.of(job.id(), job.family())
                    .distinct()
                    .forEach(id ->
                            byId.computeIfAbsent(id, _ -> new ArrayList<>()).add(job));
        }
        return byId;
    }

    private void note(String line) {
        if (options.has("verbose")) {
            report.append(line).append('\n');
        }
    }

    /** Even --quiet does not hide this. */
    private void refuse(int failure, String subject) {
        call.error("Kill job error on " + subject);
        status = Math.max(status, failure);
    }

    private void fail(int failure, String subject) {
        report.append("error: Kill job error on ").append(subject).append('\n');
        status = Math.max(status, failure);
    }
}

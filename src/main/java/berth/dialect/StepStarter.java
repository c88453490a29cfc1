package berth.dialect;

import static java.util.Objects.requireNonNull;

import berth.engine.Progress;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Request;
import berth.model.Resources;
import berth.model.StepRefusal;
import berth.model.StepRequest;
import berth.slurm.Arguments;
import berth.slurm.Denial;
import berth.slurm.JobText;
import berth.slurm.MultiProgram;
import berth.slurm.Requests;
import berth.slurm.StepOptions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gets srun its step: in the job that it is called in, or else as the first step of a new job. */
record StepStarter(Call call, Arguments options) {
    /** Options that describe a job, and so mean nothing for a step. */
    private static final List<String> JOB_OPTIONS = List.of(
            "partition",
            "account",
            "qos",
            "reservation",
            "comment",
            "wckey",
            "begin",
            "deadline",
            "hold",
            "nice",
            "mail-type",
            "mail-user",
            "time-min",
            "tmp",
            "mincpus");

    /** A step that waits for another's end would need the queue, which only jobs have. */
    private static final List<String> ONLY_FOR_JOBS = List.of("dependency", "signal", "test-only");

    record Wanted(StepRequest step, Program program) {}

    Request newJob() {
        String command = options.operands().getFirst();
        Request request = new Requests(options, call.caller(), call.relay()::read, call::warn)
                .read(Request.Kind.SRUN, PathNames.nameOf(command))
                .withCommand(command);
        return request.withFirstStep(new StepRequests(call, options).first(request));
    }

    JobId submit(Submitter submitter) {
        Request request = newJob();
        Wanted wanted = wanted(
                requireNonNull(request.firstStep()), null, request.resources().leastNodes());
        Resources counted =
                request.resources().withTasks(wanted.step.resources().tasks());
        return submitter
                .submit(request.withResources(counted).withFirstStep(wanted.step), wanted.program, options)
                .job();
    }

    /** Waits while other steps hold what it needs. Returns false if {@code --immediate} does not allow that. */
    boolean startIn(JobId id) {
        Progress progress = confirm(id);
        checkOptions();
        Job job = progress.job();
        Wanted wanted = wanted(new StepRequests(call, options).within(job), job, JobText.nodeCount(job));
        Instant deadline = Stay.deadline(StepOptions.patience(options));
        boolean waited = false;
        while (!start(id, wanted)) {
            if (progress.job().state() != JobState.RUNNING) {
                throw new Problem(cannotCreate(id) + Stay.OVER);
            }
            if (!Instant.now().isBefore(deadline)) {
                call.error(cannotCreate(id) + Stay.BUSY);
                return false;
            }
            if (!waited && !options.has("quiet")) {
                call.say("Job " + id + " step creation temporarily disabled, retrying (" + Stay.BUSY + ")");
            }
            waited = true;
            progress = Stay.next(call, id, progress, deadline);
        }
        if (waited && !options.has("quiet")) {
            call.say("Step created for job " + id);
        }
        return true;
    }

    private Wanted wanted(StepRequest step, @Nullable Job job, int jobsNodes) {
        var programs = new StepPrograms(call, options);
        Optional<MultiProgram> several = programs.several();
        if (several.isEmpty()) {
            return new Wanted(step, programs.read(step, job, List.of()));
        }
        Resources asked = step.resources();
        boolean counted = asked.tasks() != null
                || asked.tasksPerNode() != null
                || several.get().taskCount() == 0;
        int tasks = counted
                ? (int) asked.tasksOn(
                        asked.nodes() == null ? jobsNodes : asked.nodes().least())
                : several.get().taskCount();
        StepRequest settled = step.withResources(asked.withTasks(tasks));
        return new Wanted(settled, programs.read(settled, job, several.get().commands(tasks)));
    }

    private void checkOptions() {
        Predicate<String> written = name -> options.has(name) && !options.fromVariable(name);
        JOB_OPTIONS.stream().filter(written).forEach(name -> call.warn("--" + name + " has no effect inside a job"));
        ONLY_FOR_JOBS.stream().filter(written).findFirst().ifPresent(name -> {
            throw new Problem("--" + name
                    + " is for a new job, and this srun is inside one; leave it out, or unset SLURM_JOB_ID");
        });
        if (options.has("verbose")) {
            call.say(options.describe());
        }
    }

    private Progress confirm(JobId id) {
        String check = "\nCheck SLURM_JOB_ID environment variable. Expired or invalid job " + id;
        String unconfirmed = "Unable to confirm allocation for job " + id + ": ";
        Progress progress;
        try {
            progress = Stay.next(call, id, null, Instant.MAX);
        } catch (Problem unknown) {
            throw new NoSuchJob(unconfirmed + "Invalid job id specified" + check);
        }
        JobState state = progress.job().state();
        if (!state.holdsResources()) {
            throw new NoSuchJob(
                    (state.isFinal() ? "Slurm job " + id + " has expired" : unconfirmed + "Job is pending execution")
                            + check);
        }
        return progress;
    }

    /** Slurm gives only the first of its lines as an error. */
    static final class NoSuchJob extends Problem {
        NoSuchJob(String lines) {
            super(lines);
        }
    }

    private boolean start(JobId id, Wanted wanted) {
        try {
            return call.engine().steps().start(id, wanted.step, wanted.program);
        } catch (StepRefusal refusal) {
            String reason = switch (refusal.kind()) {
                case NODES -> "Requested node configuration is not available";
                case CPUS -> "More processors requested than permitted";
                case GPUS -> Denial.GRES;
                case MEMORY -> "Memory required by task is not available";
                case TASKS -> "Task count specification invalid";
            };
            throw new Problem(cannotCreate(id) + reason + "\n" + refusal.getMessage());
        }
    }

    private static String cannotCreate(JobId id) {
        return "Unable to create step for job " + id + ": ";
    }
}

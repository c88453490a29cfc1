package berth.dialect.launch;

import static java.util.Objects.requireNonNull;

import berth.dialect.Call;
import berth.engine.Progress;
import berth.model.Forbidden;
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
import berth.slurm.Denial;
import berth.slurm.JobText;
import berth.slurm.MultiProgram;
import berth.slurm.option.Arguments;
import berth.slurm.option.Requests;
import berth.slurm.option.StepOptions;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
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
            "mincpus",
            "licenses",
            "clusters",
            "dependency",
            "signal");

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
        int nodes = Math.max(
                request.resources().leastNodes(), request.placement().required().size());
        Wanted wanted = wanted(requireNonNull(request.firstStep()), null, nodes);
        Request complete = request.withResources(withRoomFor(wanted.step, request.resources()))
                .withFirstStep(wanted.step);
        return submitter.submit(complete, wanted.program, options).job();
    }

    /** The step may know more of its tasks than the job's options say: from a file of programs, or a list of nodes. */
    private static Resources withRoomFor(StepRequest step, Resources job) {
        if (step.dealing().order() != StepRequest.Order.AS_REQUIRED) {
            return job.withTasks(step.resources().tasks());
        }
        List<String> nodes = step.required();
        int most = nodes.stream()
                .distinct()
                .mapToInt(node -> Collections.frequency(nodes, node))
                .max()
                .orElse(1);
        return job.withTasks(null).withTasksPerNode(most);
    }

    /** Waits while other steps hold what it needs. Returns false if {@code --immediate} does not allow that. */
    boolean startIn(JobId id) {
        Progress progress = confirm(id);
        checkOptions();
        Job job = progress.job();
        Wanted wanted = wanted(new StepRequests(call, options).within(job), job, JobText.nodeCount(job));
        Instant deadline = JobSession.deadline(StepOptions.immediateWait(options));
        boolean waited = false;
        while (!start(id, wanted)) {
            if (progress.job().state() != JobState.RUNNING) {
                throw new Problem(cannotCreate(id) + Denial.JOB_OVER);
            }
            if (!Instant.now().isBefore(deadline)) {
                call.error(cannotCreate(id) + Denial.NODES_BUSY);
                return false;
            }
            if (!waited && !options.has("quiet")) {
                call.say("Job " + id + " step creation temporarily disabled, retrying (" + Denial.NODES_BUSY + ")");
            }
            waited = true;
            progress = JobSession.next(call, id, progress, deadline);
        }
        if (waited && !options.has("quiet")) {
            call.say("Step created for job " + id);
        }
        return true;
    }

    private Wanted wanted(StepRequest step, @Nullable Job job, int jobsNodes) {
        var programs = new StepPrograms(call, options);
        Resources asked = step.resources();
        boolean listed = step.dealing().order() == StepRequest.Order.AS_REQUIRED;
        long tasks = listed
                ? step.required().size()
                : asked.tasksOn(
                        asked.nodes() == null ? jobsNodes : asked.nodes().least());
        MultiProgram several = programs.several().orElse(null);
        if (several != null && !listed && asked.tasks() == null && asked.tasksPerNode() == null) {
            tasks = Math.max(tasks, several.taskCount());
        }
        checkTasks(tasks);
        new MpiOption(options).caution(step, tasks).ifPresent(call::warn);
        if (several == null) {
            return new Wanted(step, programs.read(step, job, List.of()));
        }
        StepRequest settled = step.withResources(asked.withTasks((int) tasks));
        return new Wanted(settled, programs.read(settled, job, several.commands((int) tasks)));
    }

    private static void checkTasks(long tasks) {
        if (tasks == 0) {
            throw new Problem(
                    "With Arbitrary distribution you need to specify a nodelist or hostfile with the -w option");
        }
        if (tasks > StepRequest.MOST_TASKS) {
            throw new Problem(
                    "Task count specification invalid\nevery task runs on this one machine, so a step may have %d at most, not %d"
                            .formatted(StepRequest.MOST_TASKS, tasks));
        }
    }

    private void checkOptions() {
        JOB_OPTIONS.stream()
                .filter(options::isWritten)
                .forEach(name -> call.warn("--" + name + " has no effect inside a job"));
        if (options.has("test-only")) {
            throw new Problem("--test-only is for a new job, and this srun is inside one; unset SLURM_JOB_ID");
        }
        if (options.has("verbose")) {
            call.say(options.describe());
        }
    }

    private Progress confirm(JobId id) {
        String check = "\nCheck SLURM_JOB_ID environment variable. Expired or invalid job " + id;
        String unconfirmed = "Unable to confirm allocation for job " + id + ": ";
        Progress progress;
        try {
            progress = JobSession.next(call, id, null, Instant.MAX);
        } catch (Problem unknown) {
            throw new NoSuchJob(unconfirmed + Denial.JOB_ID + check);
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
            return call.engine().steps().start(call.actor(), id, wanted.step, wanted.program);
        } catch (Forbidden forbidden) {
            throw new Problem(cannotCreate(id) + Denial.ACCESS + "\n" + forbidden.getMessage());
        } catch (StepRefusal refusal) {
            String reason = switch (refusal.kind()) {
                case NODES -> Denial.NODE_CONFIGURATION;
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

package berth.dialect.launch;

import berth.dialect.Call;
import berth.dialect.Relay;
import berth.dialect.SlurmCommand;
import berth.embedded.store.Selection;
import berth.engine.JobFilter;
import berth.engine.Submission;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.OptionTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

public final class Sbatch implements SlurmCommand {
    /** The checkpoint when nothing is left to do. With --wait it is the job's id. */
    private static final String QUEUED = "queued";

    @Override
    public String usage() {
        return "[OPTION...] [SCRIPT [ARGUMENT...]]\nQueues a script; with none named, the one on standard input.";
    }

    @Override
    public OptionTable options() {
        return JobOptions.SBATCH;
    }

    @Override
    public boolean runsAProgram() {
        return true;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        Optional<String> checkpoint = call.relay().checkpoint();
        if (checkpoint.isPresent()) {
            return checkpoint
                    .flatMap(JobId::parse)
                    .map(job -> exitStatus(call, job))
                    .orElse(0);
        }
        var submitter = new Submitter(call, "Batch job submission failed");
        return submitter.reportingDenials(arguments, () -> submit(call, submitter, arguments));
    }

    private static int submit(Call call, Submitter submitter, Arguments arguments) {
        Relay relay = call.relay();
        BatchJobs.Prepared prepared =
                new BatchJobs(call.caller(), relay, call.user().name(), relay.key(), call::warn).ofScript(arguments);
        Arguments options = prepared.options();
        Submission submission = prepared.submission();
        if (options.has("test-only")) {
            return submitter.trial(submission.request(), options);
        }
        if (options.has("wait")) {
            relay.expectLongWait();
        }
        JobId job = submitter
                .submit(submission.request(), submission.program(), submission.recipe(), options)
                .job();
        // As in Slurm, --quiet in a directive does not hide the id from the program that submits the script.
        String line = arguments.has("quiet") ? "" : announcement(job, submitter.cluster(options), options);
        relay.checkpoint(options.has("wait") ? job.toString() : QUEUED, line);
        return options.has("wait") ? exitStatus(call, job) : 0;
    }

    private static String announcement(JobId job, Optional<String> cluster, Arguments options) {

        return options.has("parsable")
                ? job + cluster.map(name -> ";" + name).orElse("") + "\n"
                : "Submitted batch job " + job
                        + cluster.map(name -> " on cluster " + name).orElse("") + "\n";
    }

    /** For an array, the highest of its tasks'. The task that keeps the array's id starts last, but may not end last. */
    private static int exitStatus(Call call, JobId id) {
        List<Job> unfinished;
        do {
            unfinished = call.engine().snapshot(new JobFilter(Set.of(id), null)).jobs();
            unfinished
                    .reversed()
                    .forEach(job -> call.follow(
                            job.id(), progress -> progress.job().state().isFinal()));
        } while (!unfinished.isEmpty());
        List<Ending> endings = call.engine()
                .history()
                .ended(Selection.of(id))
                .map(Ending::of)
                .distinct()
                .toList();
        endings.stream()
                .flatMap(ending -> Stream.ofNullable(ending.failure))
                .findFirst()
                .ifPresent(failure -> call.error(Text.printable(failure)));
        return endings.stream().mapToInt(Ending::status).max().orElse(1);
    }

    private record Ending(int status, @Nullable String failure) {
        static Ending of(Job job) {
            int code = job.outcome().map(Outcome::exitCode).orElse(0);
            return new Ending(
                    code == 0 && job.state() != JobState.COMPLETED ? 1 : code,
                    job.outcome().map(Outcome::failure).orElse(null));
        }
    }
}

package berth.dialect;

import berth.engine.Receipt;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Refusal;
import berth.model.Text;
import berth.slurm.Arguments;
import berth.slurm.JobOptions;
import berth.slurm.OptionTable;

final class Sbatch implements SlurmCommand {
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
        Relay relay = call.relay();
        if (relay.checkpoint().isPresent()) {
            return relay.checkpoint()
                    .flatMap(JobId::parse)
                    .map(job -> exitStatus(call, job))
                    .orElse(0);
        }
        BatchJobs.Prepared prepared =
                new BatchJobs(call.caller(), relay, call.user().name(), relay.key(), call::warn).ofScript(arguments);
        Arguments options = prepared.options();
        Receipt receipt;
        try {
            receipt = call.engine().submit(prepared.submission());
        } catch (Refusal refusal) {
            throw Refusals.refused(refusal, prepared.submission().request(), "Batch job submission failed");
        }
        call.report(receipt, options);
        String line = options.has("parsable")
                ? receipt.job() + "\n"
                : options.has("quiet") ? "" : "Submitted batch job " + receipt.job() + "\n";
        relay.checkpoint(options.has("wait") ? receipt.job().toString() : QUEUED, line);
        return options.has("wait") ? exitStatus(call, receipt.job()) : 0;
    }

    private static int exitStatus(Call call, JobId id) {
        Job job = call.follow(id, progress -> progress.job().state().isFinal()).job();
        job.outcome().map(Outcome::failure).ifPresent(failure -> call.error(Text.printable(failure)));
        int code = job.outcome().map(Outcome::exitCode).orElse(0);
        return code == 0 && job.state() != JobState.COMPLETED ? 1 : code;
    }
}

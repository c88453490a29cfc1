package berth.dialect.cancel;

import static berth.slurm.option.Option.honoured;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.SlurmCommand;
import berth.dialect.UnprefixedProblem;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.slurm.Signals;
import berth.slurm.option.Arguments;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import java.util.List;
import java.util.Optional;

public final class Scancel implements SlurmCommand {
    private static final OptionTable OPTIONS = new OptionTable(List.of(
            honoured("-A, --account=NAME", "Only jobs of this account.").setBy("SCANCEL_ACCOUNT"),
            honoured("-n, --name=NAME", "Only jobs with this name.")
                    .alias("jobname")
                    .setBy("SCANCEL_NAME"),
            honoured("-w, --nodelist=LIST", "Only jobs that run on any of these nodes."),
            honoured("-p, --partition=NAME", "Only jobs in this partition.").setBy("SCANCEL_PARTITION"),
            honoured("-q, --qos=NAME", "Only jobs with this QOS.").setBy("SCANCEL_QOS"),
            honoured("-R, --reservation=NAME", "Only jobs in this reservation."),
            honoured("-t, --state=STATE", "Only PENDING, or only RUNNING, jobs.")
                    .setBy("SCANCEL_STATE"),
            honoured("-u, --user=USER", "Only this user's jobs.").setBy("SCANCEL_USER"),
            honoured("--me", "Only your jobs."),
            honoured("--wckey=KEY", "Only jobs with this key.").setBy("SCANCEL_WCKEY"),
            honoured("-s, --signal=SIGNAL", "Send this signal to the jobs' steps, and cancel nothing."),
            honoured("-b, --batch", "Send it to the batch shell alone.").setBy("SCANCEL_BATCH"),
            honoured("-f, --full", "Send it to the batch shell, its children and the steps.")
                    .setBy("SCANCEL_FULL"),
            honoured("-i, --interactive", "Ask about each job first.").setBy("SCANCEL_INTERACTIVE"),
            honoured("-v, --verbose", "Name each job, and those that were not found.")
                    .setBy("SCANCEL_VERBOSE"),
            honoured("-Q, --quiet", "Say nothing of jobs that were not found."),
            honoured("--ctld", "Go through the controller, as berth always does."),
            honoured("-H, --hurry", "Skip the burst buffers, of which berth has none."),
            CommonOptions.CLUSTERS,
            Option.refused("--sibling=CLUSTER", "berth has no federations"),
            Option.refused("--cron", "berth has no scrontab").fromLaterRelease(),
            CommonOptions.HELP,
            honoured("--usage", "Show this help."),
            honoured("-V, --version", "Show the version.")));

    @Override
    public String usage() {
        return "[OPTION...] [JOB[_TASKS][.STEP]...]\nCancels the jobs that pass every filter: TERM first, and later KILL. A step is killed at once.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        Arguments arguments = CommonOptions.withVariables(call, commandLine, OPTIONS);
        CommonOptions.checkClusters(arguments, call.engine().site());
        Optional<Integer> signal = arguments
                .value("signal")
                .map(text -> Signals.parse(text)
                        .orElseThrow(() -> new UnprefixedProblem("Unknown job signal: " + Text.printable(text))));
        call.expectOwnJobToEnd();
        var filter = new CancelFilter(call, arguments);
        List<Cancellation.Named> named = arguments.operands().stream()
                .flatMap(list -> JobRefs.split(list).stream())
                .map(Scancel::named)
                .toList();
        if (named.isEmpty() && filter.isEmpty()) {
            throw new Problem("No job identification provided");
        }
        return new Cancellation(call, arguments, filter, signal).of(named);
    }

    private static Cancellation.Named named(String text) {
        JobRefs.WithStep ref = JobRefs.parseWithStep(text)
                .filter(found -> found.job().id().number() > 0
                        && (found.step() == null || found.step().matches("\\d+")))
                .orElseThrow(() -> new Problem("Invalid job id " + Text.printable(text)));
        return new Cancellation.Named(text, ref.job(), ref.step() == null ? null : Integer.valueOf(ref.step()));
    }
}

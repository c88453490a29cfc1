package berth.dialect;

import static berth.slurm.Option.honoured;

import berth.engine.JobFilter;
import berth.model.Control;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Arguments;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class Scancel implements SlurmCommand {
    private static final OptionTable OPTIONS = OptionTable.of(
            List.of(
                    honoured("-n, --name=NAME", "Only jobs with this name."),
                    honoured("--jobname=NAME", "The same."),
                    honoured("-p, --partition=NAME", "Only jobs in this partition."),
                    honoured("-t, --state=STATE", "Only PENDING, or only RUNNING, jobs."),
                    honoured("-u, --user=USER", "Only this user's jobs."),
                    honoured("--me", "Only your jobs."),
                    honoured("-Q, --quiet", "Say nothing of jobs that have ended, as berth never does."),
                    honoured("--help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version.")),
            Option.refused("""
                    -A,--account= -b,--batch -M,--clusters= --ctld -f,--full -H,--hurry -i,--interactive -w,--nodelist=
                    -q,--qos= -R,--reservation= --sibling= -s,--signal= -v,--verbose --wckey=
                    """));

    @Override
    public String usage() {
        return "[OPTION...] [JOB...]\nCancels the jobs that pass every filter: TERM first, and later KILL.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        List<String> operands = arguments.operands().stream()
                .flatMap(operand -> Text.split(operand, ',').stream())
                .toList();
        Set<JobId> ids = Selection.ids(operands, "Invalid job id ");
        String nameOption = arguments.lastOf("name", "jobname").orElse("name");
        Selection selection = Selection.of(call, arguments, nameOption, Selection.states(arguments.list("state")));
        // An unset shell variable must not widen the selection to every job.
        for (String filter : List.of("partition", "state", "user")) {
            if (arguments.has(filter) && arguments.list(filter).isEmpty()) {
                throw new Problem("--" + filter + " is empty, so nothing was cancelled");
            }
        }
        if (ids.isEmpty() && selection.isEmpty()) {
            throw new Problem("No job identification provided");
        }
        Optional<String> name = arguments.value(nameOption);
        call.engine()
                .control(
                        call.engine().snapshot(new JobFilter(ids, null)).jobs().stream()
                                .filter(job -> selection.matches(job)
                                        && name.map(job.request().name()::equals)
                                                .orElse(true))
                                .map(JobRef::exactly)
                                .toList(),
                        new Control.Cancel());
        return 0;
    }
}

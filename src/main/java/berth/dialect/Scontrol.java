package berth.dialect;

import static berth.slurm.Option.honoured;

import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Problem;
import berth.slurm.Arguments;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class Scontrol implements SlurmCommand {
    private static final OptionTable OPTIONS = OptionTable.of(
            List.of(
                    honoured("-o, --oneliner", "One line for each job."),
                    honoured("-h, --help", "Show this help."),
                    honoured("--usage", "Show this help."),
                    honoured("-V, --version", "Show the version.")),
            Option.refused("-a,--all -M,--clusters= -d,--details --federation -F,--future --hide --local -Q,--quiet"
                    + " --sibling -u,--uid= -v,--verbose"));

    @Override
    public String usage() {
        return "[OPTION...] show job [JOB]\nShows all that is known of one job, or of those that wait, run or have just ended.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        Matcher request =
                Pattern.compile("(?i)show job(?:s|id)?(?:[ =](\\S+))?").matcher(String.join(" ", arguments.operands()));
        if (!request.matches()) {
            throw new Problem("this version of berth supports only: scontrol show job [JOB]");
        }
        Optional<String> named = Optional.ofNullable(request.group(1));
        Optional<JobId> id = named.flatMap(JobId::parse);
        if (named.isPresent() && id.isEmpty()) {
            call.relay().err("scontrol_print_job error: Invalid job id specified\n");
            return 1;
        }
        Snapshot snapshot = call.unfinishedAndRecent(id.map(Set::of).orElse(Set.of()));
        if (snapshot.jobs().isEmpty() && id.isPresent()) {
            call.relay().err("slurm_load_jobs error: Invalid job id specified\n");
            return 1;
        }
        if (snapshot.jobs().isEmpty()) {
            call.relay().out("No jobs in the system\n");
        }
        for (Job job : snapshot.jobs()) {
            List<String> lines = new JobDescription(call, snapshot, job)
                    .lines().stream().map(call::shown).toList();
            call.relay()
                    .out(
                            arguments.has("oneliner")
                                    ? String.join(" ", lines) + " \n"
                                    : String.join("\n   ", lines) + "\n   \n\n");
        }
        return 0;
    }
}

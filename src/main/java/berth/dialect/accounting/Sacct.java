package berth.dialect.accounting;

import static berth.slurm.option.Option.honoured;
import static berth.slurm.option.Option.refused;
import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.OutputStyle;
import berth.dialect.SlurmCommand;
import berth.engine.Snapshot;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.DateStyle;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Field;
import berth.slurm.table.Fields;
import berth.slurm.table.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public final class Sacct implements SlurmCommand {
    private static final String PLAIN = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
    private static final String BRIEF = "JobID,State,ExitCode";
    private static final String LONG = "JobID,JobIDRaw,JobName,Partition," + UsageFields.MEMORY_AND_CPU
            + ",AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,ConsumedEnergy,"
            + UsageFields.DISK + ",ReqTRES,AllocTRES," + UsageFields.USAGE_IN
            + ",TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

    private static final String NO_SCRIPTS =
            "the accounts do not keep scripts; scontrol write batch_script has that of a job in the queue";
    private static final String NO_LOG = "berth has no separate log of completions; use -X";

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-j, --jobs=IDS", "These jobs, tasks or steps, however old."),
                    honoured("-S, --starttime=DATE", "Jobs since then; midnight by default."),
                    honoured("-E, --endtime=DATE", "Jobs until then; now by default."),
                    honoured("-T, --truncate", "Cut starts and ends to those two dates."),
                    honoured("-s, --state=STATES", "Only jobs in these states between those dates, or else now."),
                    honoured("--name=NAMES", "Only jobs with these names."),
                    honoured("-r, --partition=NAMES", "Only jobs in these partitions."),
                    honoured("-A, --accounts=NAMES", "Only jobs in these accounts."),
                    honoured("-x, --associations=IDS", "Only jobs in these associations."),
                    honoured("-q, --qos=NAMES", "Only jobs with one of these QOS."),
                    honoured("-W, --wckeys=KEYS", "Only jobs with one of these keys."),
                    honoured("-C, --constraints=FEATURES", "Only jobs whose constraint names all of these."),
                    honoured("-R, --reason=REASONS", "Only jobs that wait for one of these reasons."),
                    honoured("-N, --nodelist=NODES", "Only jobs that ran on any of these nodes."),
                    honoured("-i, --nnodes=MIN[-MAX]", "Only jobs that ran on this many nodes."),
                    honoured("-I, --ncpus=MIN[-MAX]", "Only jobs that ran on this many CPUs."),
                    honoured("-k, --timelimit-min=TIME", "Only jobs with this time limit, or with -K at least this."),
                    honoured("-K, --timelimit-max=TIME", "Only jobs with at most this time limit."),
                    honoured("-u, --user=USERS", "Only these users' jobs.").alias("uid"),
                    honoured("-g, --group=GROUPS", "Only these groups' jobs.").alias("gid"),
                    honoured("-a, --allusers", "Every user's jobs."),
                    honoured("-L, --allclusters", "Every cluster's jobs; there is one."),
                    honoured("-X, --allocations", "Leave the steps out."),
                    honoured("-D, --duplicates", "Every run of a job that was requeued."),
                    honoured("-o, --format=FIELDS", "The columns, such as JobID,State%20,Elapsed,MaxRSS.")
                            .alias("fields"),
                    honoured("-b, --brief", "Only ids, states and exit codes."),
                    honoured("-l, --long", "Many more columns."),
                    honoured("-e, --helpformat", "List the fields.").alias("help-fields"),
                    honoured("--delimiter=TEXT", "What -p and -P put instead of |."),
                    honoured("--units=K|M|G|T|P", "Show sizes in this unit."),
                    honoured("--use-local-uid", "Take ids from this machine's users, as berth always does."),
                    honoured("--whole-hetjob[=yes|no]", "All parts of heterogeneous jobs; there are none."),
                    CommonOptions.SHORT_HELP,
                    refused("-B, --batch-script", NO_SCRIPTS),
                    refused("--env-vars", "the accounts do not keep environments"),
                    refused("-c, --completion", NO_LOG),
                    refused("-f, --file=FILE", NO_LOG),
                    refused("-F, --flags=FLAGS", "berth has one scheduler, so every job would match alike"),
                    refused("--array", "squeue -r lists each task that waits").fromLaterRelease(),
                    refused("--expand-patterns", "scontrol show job gives the names of a job's files")
                            .fromLaterRelease(),
                    CommonOptions.NO_CONVERT,
                    CommonOptions.CLUSTERS))
            .plus(Report.OPTIONS)
            .plus(CommonOptions.FEDERATION_OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    @Override
    public String usage() {
        return "[OPTION...]\nLists today's jobs and their steps, with how they ended.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        if (!commandLine.operands().isEmpty()) {
            throw new Problem("Unknown arguments:\n " + Text.printable(String.join(" ", commandLine.operands()))
                    + "\nname jobs with -j, with commas between them");
        }
        Arguments arguments = CommonOptions.withVariables(call, commandLine, OPTIONS);
        OutputStyle style = OutputStyle.of(call, arguments, DateStyle.of(call.caller(), call::error));
        var query = new SacctQuery(call, arguments);
        Snapshot snapshot = query.snapshot();
        Fields<SacctRow> known = SacctFields.of(
                call.actor(),
                snapshot,
                style,
                Optional.of(query.window()).filter(_ -> arguments.has("truncate")),
                new Recordings(call));
        if (arguments.has("helpformat")) {
            call.relay().out(known.help(UsageFields.HELP_WIDTH));
        } else {
            Report.of(fields(call, arguments, known), arguments)
                    .print(query.entries(snapshot), call::shown, call.relay()::out);
        }
        return 0;
    }

    private static List<Field<SacctRow>> fields(Call call, Arguments arguments, Fields<SacctRow> known) {
        var chosen = new ArrayList<>(arguments.values("format"));
        if (arguments.has("brief")) {
            chosen.add(BRIEF);
        }
        if (arguments.has("long")) {
            chosen.add(LONG);
        }
        String format =
                chosen.isEmpty() ? call.caller().variable("SACCT_FORMAT").orElse(PLAIN) : String.join(",", chosen);
        var fields = new ArrayList<Field<SacctRow>>();
        for (String item : Text.words(format, ',')) {
            String name = Text.split(item, '%').getFirst().strip();
            for (String kind : List.of("Req", "Alloc")) {
                if (name.equalsIgnoreCase(kind + "GRES")) {
                    throw BadOption.fatal("%sGRES has been removed, please use %<sTRES".formatted(kind));
                }
            }
            fields.addAll(
                    name.equalsIgnoreCase("all")
                            ? known.select(known.titles().stream()
                                    .map(title -> title + item.strip().substring(name.length()))
                                    .collect(joining(",")))
                            : known.select(item));
        }
        return fields;
    }
}

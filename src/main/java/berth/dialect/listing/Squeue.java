package berth.dialect.listing;

import static berth.slurm.option.Option.honoured;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.JobFacts;
import berth.dialect.JobStep;
import berth.dialect.OutputStyle;
import berth.dialect.SlurmCommand;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Problem;
import berth.slurm.DateStyle;
import berth.slurm.Denial;
import berth.slurm.option.Arguments;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Columns;
import berth.slurm.table.Format;
import berth.slurm.table.Order;
import java.util.List;
import java.util.function.Consumer;

public final class Squeue implements SlurmCommand {
    private static final Format<QueueRow> PLAIN = Format.of("%.18i %.9P %.8j %.8u %.2t %.10M %.6D %R", JobColumns.ALL);
    private static final Format<QueueRow> LONG =
            Format.of("%.18i %.9P %.8j %.8u %.8T %.10M %.9l %.6D %R", JobColumns.ALL);
    private static final Format<QueueRow> STARTS =
            Format.of("%.18i %.9P %.8j %.8u %.2t %.19S %.6D %20Y %R", JobColumns.ALL);
    private static final Format<QueueRow> STATES = Format.of("%.18i %.2t", JobColumns.ALL);
    private static final Order<QueueRow> USUAL_ORDER = order("P,t,-p", JobColumns.ALL);
    private static final Order<QueueRow> BY_START = order("S", JobColumns.ALL);

    private static final String STEPS = "%.15i %.8j %.9P %.8u %.9M %N";
    private static final String ALL_OF_A_JOB =
            Format.separated("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "|");
    private static final String ALL_OF_A_STEP = Format.separated("bijluAMNPSU", "|") + "|";

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-j, --jobs[=IDS]", "Only these jobs, or tasks of arrays."),
                    honoured("-s, --steps[=IDS]", "List steps instead: all that run, or those such as 12.0."),
                    honoured("-A, --account=NAMES", "Only jobs in these accounts.")
                            .alias("accounts")
                            .setBy("SQUEUE_ACCOUNT"),
                    honoured("-n, --name=NAMES", "Only jobs with these names.").setBy("SQUEUE_NAMES"),
                    honoured("-p, --partition=NAMES", "Only jobs in these partitions.")
                            .alias("partitions")
                            .setBy("SQUEUE_PARTITION"),
                    honoured("-q, --qos=NAMES", "Only jobs with one of these QOS.")
                            .setBy("SQUEUE_QOS"),
                    honoured("-R, --reservation=NAME", "Only jobs in this reservation."),
                    honoured("-L, --licenses=NAMES", "Only jobs with these licences, which none has.")
                            .setBy("SQUEUE_LICENSES"),
                    honoured("-t, --states=STATES", "Only jobs in these states, or \"all\".")
                            .setBy("SQUEUE_STATES"),
                    honoured("-u, --user=USERS", "Only these users' jobs.")
                            .alias("users")
                            .setBy("SQUEUE_USERS"),
                    honoured("--me", "Only your jobs."),
                    honoured("--notme", "Only other users' jobs.").fromLaterRelease(),
                    honoured("-w, --nodelist=NODES", "Only jobs on these nodes.")
                            .alias("node", "nodes"),
                    honoured("-a, --all", "Jobs in hidden partitions too; berth hides none."),
                    honoured("--hide", "No jobs in hidden partitions; berth hides none."),
                    honoured("--sibling", "Jobs' copies on other clusters too; there are none."),
                    honoured("-r, --array", "A line for each task of an array.").setBy("SQUEUE_ARRAY"),
                    honoured("--array-unique", "Fold only those tasks that are alike, as berth always does."),
                    honoured("-P, --priority", "A line for each partition in which a job waits.")
                            .setBy("SQUEUE_PRIORITY"),
                    honoured("--start", "The jobs that wait, with their estimated starts."),
                    honoured("--only-job-state", "Only ids and states.").fromLaterRelease(),
                    honoured("-l, --long", "More columns."),
                    honoured("-o, --format=FORMAT", "The columns, such as \"%.8i %j %T %R\".")
                            .setBy("SQUEUE_FORMAT"),
                    honoured("-O, --Format=FIELDS", "The columns by name, such as JobID:10,tres-alloc:50.")
                            .setBy("SQUEUE_FORMAT2"),
                    honoured("-S, --sort=LETTERS", "The order, in the letters of --format; P,t,-p by default.")
                            .setBy("SQUEUE_SORT"),
                    Option.refused("--expand-patterns", "scontrol show job gives the names of a job's files")
                            .fromLaterRelease(),
                    CommonOptions.NO_HEADER,
                    CommonOptions.NO_CONVERT,
                    CommonOptions.ITERATE,
                    CommonOptions.CLUSTERS,
                    CommonOptions.HELP))
            .plus(CommonOptions.FEDERATION_OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    @Override
    public String usage() {
        return "[OPTION...]\nLists the jobs that wait or run.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        if (commandLine.has("format") && commandLine.has("Format")) {
            throw new Problem("-O (--Format) is incompatible with -o (--format)");
        }
        Listings.refuseLongWithFormat(commandLine);
        Arguments all = CommonOptions.withVariables(call, commandLine, OPTIONS);
        boolean choseColumns = commandLine
                .lastOf("long", "start", "steps", "only-job-state", "format", "Format")
                .isPresent();
        Arguments arguments = choseColumns ? commandLine.over(all.without("format", "Format")) : all;
        var query = new SqueueQuery(call, arguments);
        DateStyle dates = DateStyle.of(call.caller(), call::error);
        return Listings.repeat(call, arguments, () -> {
            Snapshot snapshot = query.snapshot();
            if (query.namesAnUnknownJob(snapshot)) {
                call.relay().err("slurm_load_jobs error: " + Denial.JOB_ID + "\n");
                return 1;
            }
            Listings.printHeading(call, arguments, snapshot, dates);
            if (arguments.has("steps")) {
                listSteps(call, arguments, StepColumns.of(snapshot, dates), query.steps(snapshot));
            } else {
                List<Job> jobs = query.jobs(snapshot);
                var facts = new JobFacts(call.engine(), snapshot, jobs);
                OutputStyle style = OutputStyle.of(call, arguments, dates);
                listJobs(
                        call,
                        arguments,
                        jobs.stream()
                                .map(job -> new QueueRow(job, facts, style))
                                .toList());
            }
            return 0;
        });
    }

    private static void listJobs(Call call, Arguments arguments, List<QueueRow> rows) {
        Format<QueueRow> format = arguments.has("format") || arguments.has("Format")
                ? chosenFormat(
                        arguments,
                        ALL_OF_A_JOB,
                        JobColumns.ALL,
                        field -> call.error("Invalid job format specification: " + field))
                : standardFormat(arguments);
        Order<QueueRow> order = arguments
                .value("sort")
                .map(letters -> order(letters, JobColumns.ALL))
                .orElse(arguments.has("start") ? BY_START : USUAL_ORDER);
        format.print(!arguments.has("noheader"), order.sort(rows), call::shown, call.relay()::out);
    }

    private static Format<QueueRow> standardFormat(Arguments arguments) {
        return arguments.has("start")
                ? STARTS
                : arguments.has("long") ? LONG : arguments.has("only-job-state") ? STATES : PLAIN;
    }

    private static void listSteps(Call call, Arguments arguments, Columns<JobStep> columns, List<JobStep> steps) {
        Format<JobStep> format = arguments.has("format") || arguments.has("Format")
                ? chosenFormat(
                        arguments,
                        ALL_OF_A_STEP,
                        columns,
                        field -> call.error("Invalid job step format specification: " + field))
                : Format.of(STEPS, columns);
        format.print(
                !arguments.has("noheader"),
                order(arguments.value("sort").orElse("P,i"), columns).sort(steps),
                call::shown,
                call.relay()::out);
    }

    private static <R> Format<R> chosenFormat(
            Arguments arguments, String everything, Columns<R> columns, Consumer<String> unknown) {
        if (!arguments.has("format")) {
            return Format.ofNames(arguments.value("Format").orElseThrow(), columns, unknown);
        }
        String letters = arguments.value("format").orElseThrow();
        return Format.ofLetters(letters.equalsIgnoreCase("%all") ? everything : letters, columns, unknown);
    }

    private static <R> Order<R> order(String letters, Columns<R> columns) {
        return columns.order(letters, letter -> {
            throw new Problem(
                    "Invalid sort specification: " + letter + "\nsort by the letters of --format, as in -S P,-i");
        });
    }
}

package berth.cli;

import berth.dialect.BatchJobs;
import berth.engine.Engine;
import berth.engine.Host;
import berth.engine.Receipt;
import berth.engine.Submission;
import berth.model.Caller;
import berth.model.JobId;
import berth.model.Problem;
import berth.model.Program;
import berth.model.Text;
import berth.os.Release;
import berth.service.Target;
import berth.slurm.Arguments;
import berth.slurm.JobOptions;
import berth.slurm.Option;
import berth.slurm.OptionTable;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** The main job: queue a script, follow its output, report what it used, and exit with its code. */
final class RunCommand {
    private static final int REFUSED = 125;

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    Option.own("--on=TARGET", "\"local\" (the default), or a site file to rehearse on."),
                    Option.own("--detach", "Print the job's id and return."),
                    Option.own("--attach=JOB", "Follow a job that is already queued.")))
            .plus(JobOptions.SBATCH.options());

    private static final String USAGE = """
            Usage: berth run [OPTION...] SCRIPT [ARGUMENT...]
                   berth run [OPTION...] -- COMMAND [ARGUMENT...]
                   berth run --attach JOB

            Queues a job, follows its output, and exits with its code: 128+N after signal N, 124 at the time
            limit, and 125 if berth refuses or fails. Ctrl-C asks whether to cancel or detach.

            """;

    private final Context context;
    private final Console console;

    RunCommand(Context context) {
        this.context = context;
        this.console = context.console();
    }

    int run(List<String> words) {
        try {
            return run(OPTIONS.parseUpToProgram(words));
        } catch (Problem problem) {
            console.error(problem.getMessage());
            return REFUSED;
        }
    }

    private int run(Arguments arguments) {
        if (arguments.has("help") || arguments.has("usage")) {
            console.print(USAGE + OPTIONS.help());
            return 0;
        }
        if (arguments.has("version")) {
            console.print("berth " + Release.version() + "\n");
            return 0;
        }
        Target target = context.target(arguments.value("on"));
        Engine engine = context.service(target);
        String on = arguments
                .value("on")
                .map(name -> "--on " + Text.shownWord(name) + " ")
                .orElse("");
        if (arguments.has("attach")) {
            return new Follower(context, engine, attached(arguments), on, Interruptions.watch(), arguments.has("quiet"))
                    .follow();
        }
        BatchJobs.Prepared prepared = prepare(arguments);
        Arguments options = prepared.options();
        if (options.has("detach") && options.has("wait")) {
            throw new Problem("--detach and --wait contradict each other; keep one");
        }
        // From before the submit, so that no signal can leave a job that the user does not know of.
        Interruptions interruptions = Interruptions.watch();
        Receipt receipt = engine.submit(unbuffered(prepared.submission()));
        receipt.warnings().forEach(console::warn);
        if (!options.has("quiet")) {
            receipt.notes().forEach(console::say);
        }
        if (options.has("detach") || options.has("parsable")) {
            console.print(receipt.job() + "\n");
        }
        return options.has("detach")
                ? 0
                : new Follower(context, engine, receipt.job(), on, interruptions, options.has("quiet")).follow();
    }

    private static JobId attached(Arguments arguments) {
        if (!arguments.operands().isEmpty() || !Set.of("attach", "on", "quiet").containsAll(arguments.names())) {
            throw new Problem(
                    "--attach follows a job as it was queued, so it takes no script and none of a job's options");
        }
        String id = arguments.value("attach").orElseThrow();
        return JobId.parse(id)
                .orElseThrow(() ->
                        new Problem("\"" + Text.printable(id) + "\" is not a job's id; `berth squeue` lists them"));
    }

    private BatchJobs.Prepared prepare(Arguments arguments) {
        Caller caller = context.caller();
        Host host = new LocalHost();
        var jobs = new BatchJobs(
                caller, host, System.getProperty("user.name"), UUID.randomUUID().toString(), console::warn);
        if (arguments.afterDashes()) {
            return jobs.ofCommand(arguments);
        }
        List<String> operands = arguments.operands();
        if (operands.isEmpty() && !arguments.has("wrap") && (caller.terminals().input() || Terminal.inputIsNothing())) {
            throw new Problem("name a script, or give a command after --; see: berth run --help");
        }
        if (!operands.isEmpty()
                && host.inspect(caller.absolute(operands.getFirst())).kind() == Host.Status.Kind.MISSING) {
            String name = Text.shownWord(operands.getFirst());
            throw new Problem("there is no script " + name + "; if it is a command, put -- before it: berth run -- "
                    + name + " ...");
        }
        return jobs.ofScript(arguments);
    }

    /** Python holds its output back when that is a file, and the user is watching. */
    private static Submission unbuffered(Submission submission) {
        Program program = submission.program().withDefault("PYTHONUNBUFFERED", "1");
        return new Submission(
                submission.key(), submission.folder(), submission.session(), submission.request(), program);
    }
}

package berth.cli.run;

import berth.cli.Console;
import berth.cli.Context;
import berth.engine.LocalHost;
import berth.engine.Order;
import berth.engine.Venue;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import berth.sweep.ArrayLimits;
import berth.sweep.FuseWatch;
import berth.sweep.JobNames;
import berth.sweep.JobSet;
import berth.sweep.Launcher;
import berth.sweep.Plan;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The main job: queue a script, follow its output, report what it used, and exit with its code. */
public final class RunCommand {
    private static final List<Option> OWN = List.of(
            Option.own("--on=TARGET", "\"local\", \"slurm\", ssh://HOST, a bundled site or a site file."),
            Option.own("--sync", "First copy the project to an ssh:// target, with rsync. Nothing is deleted there."),
            Option.own("--no-check", "Queue the script without checking it first, as berth check does."),
            Option.own(
                    "--adapt", "Drop or map the partition, account, QOS, GPU type and modules that the target lacks."),
            Option.own("--each=FILE", "Queue an array task for each line of commands; - is standard input."),
            Option.own("--keep-going", "Do not hold an array whose first tasks all fail."),
            Option.own("--again=JOB", "Queue a job again, with any new options on top; \"last\" is your latest."),
            Option.own("--failed", "With --again, only the tasks that did not complete."),
            Option.own("--snapshot[=SIZE]", "Run from a copy of the files that git does not ignore, of at most 256M."),
            Option.own("--no-snapshot", "With --again, run in the project itself though the job had a snapshot."),
            Option.own("--detach", "Print the job's id and return."),
            Option.own("--attach=JOB", "Follow a job, an array or a task that is already queued."));

    public static final OptionTable OPTIONS = new OptionTable(OWN).plus(JobOptions.SBATCH.options());

    public static final String USAGE = """
            Usage: berth run [OPTION...] SCRIPT [ARGUMENT...]
                   berth run [OPTION...] -- COMMAND [ARGUMENT...]
                   berth run [OPTION...] --each FILE
                   berth run [OPTION...] --again JOB [--failed]
                   berth run --attach JOB

            Checks and queues a job, follows its output, and exits with its code: 128+N after signal N, 124 at the time
            limit, and 125 if berth refuses or fails. Ctrl-C asks whether to cancel or detach.

            """;

    private final Context context;
    private final Console console;
    private final LocalHost host = new LocalHost();

    public RunCommand(Context context) {
        this.context = context;
        this.console = context.console();
    }

    public int run(List<String> words) {
        try {
            return run(LenientOptions.ofCommandLine(OPTIONS, words));
        } catch (Problem problem) {
            console.error(problem.getMessage());
            return ExitStatus.NOT_THE_JOBS;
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
        LenientOptions.refuseMisspeltOwn(OPTIONS, arguments);

        var manner = new Manner(
                arguments
                        .value("on")
                        .map(name -> "--on " + Text.shownWord(name) + " ")
                        .orElse(""),
                arguments.has("quiet"));
        if (arguments.has("attach")) {
            return attach(arguments, manner);
        }
        var request = new RunRequest(
                context, new JobSource(context.caller(), host, OPTIONS), arguments, arguments.without(OWN));
        Venue venue = context.venueForJob(arguments.value("on"), host, arguments.has("sync"));
        Optional<JobRef> again = arguments.value("again").map(name -> job(name, venue));
        var room = new ArrayLimits(venue.engine());
        Optional<Plan> plan = request.plan(venue, again, room);
        if (plan.isEmpty()) {
            console.say("all of job " + again.orElseThrow() + " has completed, so nothing was queued");
            return 0;
        }
        return queue(venue, plan.get(), room, arguments, manner.targetOption());
    }

    private int queue(Venue venue, Plan plan, ArrayLimits room, Arguments arguments, String targetOption) {
        Order order = plan.first();
        Arguments options = order.inForce();
        if (options.has("verbose")) {
            console.say(options.describe());
        }
        if (options.has("test-only")) {
            console.say(venue.engine().trial(order).describe(order.caller().timeZone()));
            return 0;
        }
        boolean detach = arguments.has("detach");
        if (detach && options.has("wait")) {
            throw new Problem("--detach and --wait contradict each other; keep one");
        }

        OutputTails tails = OutputTails.forOrder(venue, console, order);
        var here = new Venue(venue.engine(), host, context.caller(), true, List.of());
        // From before the submit, so that no signal can leave a job that the user does not know of.
        Interruptions interruptions = Interruptions.watch();
        Launcher.Launched launched = interruptions
                .holdingOneSignal(
                        new Launcher(plan, venue, here, room, console::warn)::launch,
                        () -> console.say("waiting to hear whether the job was queued; another signal leaves"))
                .orElseThrow(() -> new Problem("the job may have been queued all the same; `squeue --me` shows"));
        var manner = new Manner(targetOption, options.has("quiet"));
        if (!manner.quiet()) {
            launched.notes().forEach(console::say);
            if (detach
                    && arguments.has("each")
                    && order.fuse() != null
                    && !venue.engine().keepsFuses()) {
                console.say("nothing holds a detached sweep whose first tasks fail; to watch for that: "
                        + manner.command(
                                "run --attach " + launched.jobs().parts().getFirst()));
            }
        }
        if (detach || options.has("parsable")) {
            console.print(launched.jobs().parts().getFirst() + "\n");
        }
        var follower = new Follower(context, venue.engine(), launched.jobs(), manner, interruptions);
        try {
            return detach ? 0 : follower.follow(tails, fuse(arguments, true));
        } catch (Problem problem) {
            throw new Problem(problem.getMessage() + "\nthe job was queued; " + follower.wayBack());
        }
    }

    private int attach(Arguments arguments, Manner manner) {
        if (!arguments.operands().isEmpty()
                || !Set.of("attach", "on", "quiet", "keep-going").containsAll(arguments.names())) {
            throw new Problem(
                    "--attach follows a job as it was queued, so it takes no script and none of a job's options");
        }
        Venue venue = context.venue(arguments.value("on"), host);
        String name = arguments.value("attach").orElseThrow();
        JobRef job = job(name, venue);
        if (job.tasks() != null && job.tasks().size() > 1) {
            throw noJob(name);
        }
        return new Follower(
                        context,
                        venue.engine(),
                        JobSet.around(job, venue, console::warn),
                        manner,
                        Interruptions.watch())
                .follow(OutputTails.fromTheStart(venue.engine(), console), fuse(arguments, false));
    }

    private static Optional<FuseWatch> fuse(Arguments arguments, boolean fromTheStart) {
        return arguments.has("keep-going") ? Optional.empty() : Optional.of(new FuseWatch(fromTheStart));
    }

    private static JobRef job(String name, Venue venue) {
        return JobNames.parse(name, venue.engine()).orElseThrow(() -> noJob(name));
    }

    private static Problem noJob(String name) {
        return new Problem("\"" + Text.printable(name)
                + "\" is not the id of a job or of one task; `berth squeue` lists them, and \"last\" is your latest");
    }
}

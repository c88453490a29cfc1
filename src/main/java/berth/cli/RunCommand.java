package berth.cli;

import berth.advice.adapt.Adaptation;
import berth.advice.adapt.Referee;
import berth.advice.check.Subject;
import berth.engine.Engine;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.JobRefs;
import berth.slurm.Typography;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import berth.view.check.Examination;
import berth.view.text.Screen;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** The main job: queue a script, follow its output, report what it used, and exit with its code. */
final class RunCommand {
    private static final List<Option> OWN = List.of(
            Option.own("--on=TARGET", "\"local\", \"slurm\", ssh://HOST, a bundled site or a site file."),
            Option.own("--sync", "First copy the project to an ssh:// target, with rsync. Nothing is deleted there."),
            Option.own("--no-check", "Queue the script without checking it first, as berth check does."),
            Option.own(
                    "--adapt", "Drop or map the partition, account, QOS, GPU type and modules that the target lacks."),
            Option.own("--detach", "Print the job's id and return."),
            Option.own("--attach=JOB", "Follow a job, an array or a task that is already queued."));

    private static final OptionTable OPTIONS = new OptionTable(OWN).plus(JobOptions.SBATCH.options());

    private static final String USAGE = """
            Usage: berth run [OPTION...] SCRIPT [ARGUMENT...]
                   berth run [OPTION...] -- COMMAND [ARGUMENT...]
                   berth run --attach JOB

            Checks and queues a job, follows its output, and exits with its code: 128+N after signal N, 124 at the time
            limit, and 125 if berth refuses or fails. Ctrl-C asks whether to cancel or detach.

            """;

    private final Context context;
    private final Console console;
    private final LocalHost host = new LocalHost();

    RunCommand(Context context) {
        this.context = context;
        this.console = context.console();
    }

    int run(List<String> words) {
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

        String on = arguments
                .value("on")
                .map(name -> "--on " + Text.shownWord(name) + " ")
                .orElse("");
        if (arguments.has("attach")) {
            JobRef job = attached(arguments);
            Engine engine = context.venue(arguments.value("on"), host).engine();
            return new Follower(context, engine, job, on, Interruptions.watch(), arguments.has("quiet"))
                    .follow(OutputTails.fromTheStart(engine, console));
        }
        // Before any login or copying, which a mistyped name should not cost.
        Optional<String> script = script(arguments.without(OWN));
        Venue venue = context.venueForJob(arguments.value("on"), host, arguments.has("sync"));
        return queue(venue, order(arguments, script, venue), arguments.has("detach"), on);
    }

    private int queue(Venue venue, Order order, boolean detach, String on) {
        Engine engine = venue.engine();
        Arguments options = order.inForce();
        if (options.has("verbose")) {
            console.say(options.describe());
        }
        if (options.has("test-only")) {
            console.say(engine.trial(order).describe(order.caller().timeZone()));
            return 0;
        }

        if (detach && options.has("wait")) {
            throw new Problem("--detach and --wait contradict each other; keep one");
        }
        OutputTails tails = OutputTails.forOrder(venue, console, order);
        // From before the submit, so that no signal can leave a job that the user does not know of.
        Interruptions interruptions = Interruptions.watch();
        Receipt receipt = interruptions
                .holdingOneSignal(
                        () -> engine.submit(order),
                        () -> console.say("waiting to hear whether the job was queued; another signal leaves"))
                .orElseThrow(() -> new Problem("the job may have been queued all the same; `squeue --me` shows"));
        receipt.warnings().forEach(console::warn);
        if (!options.has("quiet")) {
            receipt.notes().forEach(console::say);
        }
        if (detach || options.has("parsable")) {
            console.print(receipt.job() + "\n");
        }
        var follower = new Follower(context, engine, JobRef.of(receipt.job()), on, interruptions, options.has("quiet"));
        try {
            return detach ? 0 : follower.follow(tails);
        } catch (Problem problem) {
            throw new Problem(problem.getMessage() + "\nthe job was queued; " + follower.wayBack());
        }
    }

    private static JobRef attached(Arguments arguments) {
        if (!arguments.operands().isEmpty() || !Set.of("attach", "on", "quiet").containsAll(arguments.names())) {
            throw new Problem(
                    "--attach follows a job as it was queued, so it takes no script and none of a job's options");
        }
        String id = arguments.value("attach").orElseThrow();
        return JobRefs.parse(id)
                .filter(job -> job.tasks() == null || job.tasks().size() == 1)
                .orElseThrow(() -> new Problem("\"" + Text.printable(id)
                        + "\" is not the id of a job or of one task; `berth squeue` lists them"));
    }

    private Order order(Arguments arguments, Optional<String> script, Venue venue) {
        Arguments given = arguments.without(OWN);
        boolean checks = script.isPresent() && !arguments.has("no-check");
        if (!checks && !arguments.has("adapt")) {
            return venue.carrying(order(venue.caller(), given, script.orElse("")), script.orElse(""));
        }
        String name = given.operands().isEmpty() ? "stdin" : given.operands().getFirst();
        String text = script.or(() -> given.value("wrap")
                        .map(line -> BatchScript.wrapping(line).text()))
                .orElse("");
        var written = new Subject(
                name, text, given, venue.caller(), venue.host(), venue.engine().layout());
        Subject subject = arguments.has("adapt") ? adapted(written, venue.engine()) : written;
        Order plain = order(subject.caller(), subject.commandLine(), subject.text());
        Order order = subject.text().equals(text) ? venue.carrying(plain, text) : plain.withScript(subject.text());
        return checks ? checked(order.asChecked(), subject, venue.engine()) : order;
    }

    /** The changes are told even under --quiet, since the job is then not the one that was written. */
    private Subject adapted(Subject written, Engine engine) {
        Adaptation adaptation = Adaptation.of(written, Referee.of(engine));
        adaptation.report().forEach(console::say);
        return adaptation.subject();
    }

    private static Order order(Caller caller, Arguments given, String script) {
        return new Order(
                UUID.randomUUID().toString(),
                caller,
                given,
                LenientOptions.inForce(given, caller, script),
                Order.WATCHED);
    }

    private Order checked(Order order, Subject subject, Engine engine) {
        Examination examined = Examination.byRules(subject, engine, order);
        console.prompt(
                examined.text(context.caller().terminals().error() ? Screen.of(context.caller()) : Screen.PLAIN));
        if (examined.hasErrors()) {
            throw new Problem("the job was not queued, because of "
                    + examined.tally(!order.given().operands().isEmpty()) + "\n--no-check skips the check");
        }
        return order;
    }

    /** Empty where a command stands in for it. */
    private Optional<String> script(Arguments given) {
        List<String> operands = given.operands();
        if (given.afterDashes() && (operands.isEmpty() || given.has("wrap"))) {
            throw new Problem("give one command after --, and no --wrap");
        }
        if (given.afterDashes() || given.has("wrap")) {
            return Optional.empty();
        }
        if (operands.isEmpty() && (context.caller().terminals().input() || Terminal.inputIsNothing())) {
            throw new Problem("name a script, or give a command after --; see: berth run --help");
        }
        try {
            int limit = BatchScript.LARGEST_BYTES + 1;
            return Optional.of(
                    Text.decode(operands.isEmpty() ? host.readInput(limit) : host.read(existing(given), limit)));
        } catch (IOException unreadable) {
            throw new Problem("cannot read " + (operands.isEmpty() ? "the script" : Text.shownWord(operands.getFirst()))
                    + ": " + unreadable.getMessage());
        }
    }

    private String existing(Arguments given) {
        String path = context.caller().absolute(given.operands().getFirst());
        if (host.inspect(path).kind() != Host.Status.Kind.MISSING) {
            return path;
        }
        String name = Text.shownWord(given.operands().getFirst());
        Typography.findIn(given.operands().getFirst()).ifPresent(fault -> {
            throw new Problem("there is no script " + name + ", which has " + fault);
        });
        List<String> unknown = LenientOptions.unknown(OPTIONS, given);
        if (unknown.isEmpty()
                || !unknown.getLast().equals(given.names().getLast())
                || !given.value(unknown.getLast()).orElseThrow().isEmpty()) {
            throw new Problem("there is no script " + name + "; if it is a command, put -- before it: berth run -- "
                    + name + " ...");
        }
        String hint = OPTIONS.nearest(unknown.getLast())
                .map(nearest -> "\ndid you mean --" + nearest + "?")
                .orElse("");
        throw new Problem("unrecognized option '--%1$s'%2$s\nif it is a Slurm plug-in's, write --%1$s=%3$s"
                .formatted(unknown.getLast(), hint, name));
    }
}

package berth.cli.run;

import berth.advice.adapt.Adaptation;
import berth.advice.adapt.TrialSubmitter;
import berth.advice.check.Examination;
import berth.advice.check.Subject;
import berth.cli.Console;
import berth.cli.Context;
import berth.engine.Engine;
import berth.engine.Host;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.JobRef;
import berth.model.Memory;
import berth.model.Problem;
import berth.slurm.Sizes;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.LenientOptions;
import berth.sweep.Again;
import berth.sweep.ArrayLimits;
import berth.sweep.CommandList;
import berth.sweep.Plan;
import berth.sweep.tree.TreeCopy;
import berth.view.check.FindingText;
import berth.view.text.Screen;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns the words of {@code berth run} into a checked plan. */
final class RunRequest {
    private final Context context;
    private final Console console;
    private final JobSource source;
    private final Arguments arguments;
    private final Arguments given;
    private final Optional<CommandList> list;
    private final Optional<String> script;
    private final Optional<Memory> snapshot;

    /** Reads the user's files before any login or copying, which a mistyped name should not cost. {@code given} lacks berth's own options. */
    RunRequest(Context context, JobSource source, Arguments arguments, Arguments given) {
        this.context = context;
        this.console = context.console();
        this.source = source;
        this.arguments = arguments;
        this.given = given;
        refuseLooseSize();
        refuseContradictions();
        this.snapshot = arguments
                .value("snapshot")
                .map(size -> size.isEmpty() ? TreeCopy.USUAL_LIMIT : Sizes.parse("--snapshot", size));
        this.list = arguments.value("each").map(name -> source.list(name, console::warn));
        boolean needsNone = list.isPresent() || (arguments.has("again") && !namesAJob());
        this.script = needsNone ? Optional.empty() : source.script(given);
    }

    /** An optional value needs its "=", so this one would be taken for the script. */
    private void refuseLooseSize() {
        if (!arguments.value("snapshot").equals(Optional.of("")) || given.afterDashes()) {
            return;
        }
        given.operands().stream()
                .findFirst()
                .filter(word -> word.matches("(?i)[\\d.]+([KMGT]i?B?)?"))
                .filter(word ->
                        source.host().inspect(source.caller().absolute(word)).kind() == Host.Status.Kind.MISSING)
                .ifPresent(size -> {
                    throw new Problem("there is no script %1$s; if that is the snapshot's size, write --snapshot=%1$s"
                            .formatted(size));
                });
    }

    private void refuseContradictions() {
        if (arguments.has("snapshot") && arguments.has("no-snapshot")) {
            throw new Problem("--snapshot and --no-snapshot contradict each other; keep one");
        }
        if (arguments.has("failed") && !arguments.has("again")) {
            throw new Problem("--failed picks the tasks of an earlier job; name it, as in: --again last --failed");
        }
        if (arguments.has("each") && namesAJob()) {
            throw new Problem("--each takes all its commands from its file, so give no script, command or --wrap");
        }
        if (arguments.has("adapt") && (arguments.has("each") || arguments.has("again"))) {
            throw new Problem("--adapt is for a script's first run, so it goes with neither --each nor --again");
        }
    }

    private boolean namesAJob() {
        return !given.operands().isEmpty() || given.afterDashes() || given.has("wrap");
    }

    /** Empty if {@code again} has nothing left to run. */
    Optional<Plan> plan(Venue venue, Optional<JobRef> again, ArrayLimits room) {
        Optional<Plan> plan = again.isPresent()
                ? again(again.get(), venue)
                : Optional.of(list.map(each -> Plan.ofEach(each, given, venue.caller(), room))
                        .orElseGet(() -> Plan.of(order(venue))));
        if (!arguments.has("no-check")) {
            plan.ifPresent(room::check);
        }
        return plan.map(made -> snapshot.map(made::withSnapshot).orElse(made))
                .map(made -> arguments.has("no-snapshot") ? made.withSnapshot(null) : made)
                .map(made -> arguments.has("keep-going") ? made : made.fused());
    }

    private Optional<Plan> again(JobRef job, Venue venue) {
        Optional<Plan> plan = new Again(venue, given.without("wrap"), arguments.has("failed"), console::warn)
                .plan(job, mending(venue));
        if (plan.isEmpty() || script.isEmpty() || arguments.has("no-check")) {
            return plan;
        }
        Order order = plan.get().first();
        var subject = new Subject(
                given.operands().getFirst(),
                script.get(),
                order.given(),
                order.caller(),
                venue.host(),
                venue.engine().layout());
        return Optional.of(new Plan(
                Plan.of(checked(order.asChecked(), subject, venue.engine())).parts(),
                plan.get().snapshot(),
                true));
    }

    private @Nullable UnaryOperator<Recipe> mending(Venue venue) {
        if (!namesAJob()) {
            return list.map(Again::withList).orElse(null);
        }
        Order order = order(venue.caller(), given, script.orElse(""));
        return Again.withScript(Recipe.of(script.map(order::withScript)
                .orElse(order)
                .asScript(source.host())
                .orElseThrow(() -> new Problem("give either --wrap or a script"))));
    }

    private Order order(Venue venue) {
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
        Adaptation adaptation = Adaptation.of(written, TrialSubmitter.of(engine));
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
        console.prompt(FindingText.all(
                examined, context.caller().terminals().error() ? Screen.of(context.caller()) : Screen.PLAIN));
        if (examined.hasErrors()) {
            throw new Problem("the job was not queued, because of "
                    + FindingText.tally(examined, !order.given().operands().isEmpty())
                    + "\n--no-check skips the check");
        }
        return order;
    }
}

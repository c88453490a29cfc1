package berth.cli.check;

import static java.util.stream.Collectors.joining;

import berth.advice.adapt.Adaptation;
import berth.advice.adapt.TrialSubmitter;
import berth.advice.check.Checker;
import berth.advice.check.Examination;
import berth.advice.check.Subject;
import berth.cli.Console;
import berth.cli.Context;
import berth.engine.Engine;
import berth.engine.Host;
import berth.engine.LocalHost;
import berth.engine.Order;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import berth.slurm.option.LenientOptions;
import berth.slurm.option.Option;
import berth.slurm.option.OptionTable;
import berth.view.check.CheckJson;
import berth.view.check.Excerpt;
import berth.view.check.FindingText;
import berth.view.check.GrantText;
import berth.view.text.Screen;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a script's mistakes, and says what it would get. It takes sbatch's options, so it is parsed as sbatch is. */
public final class CheckCommand {
    private static final int HAS_ERRORS = 1;
    private static final int NOT_CHECKED = 2;

    private static final List<Option> OWN = List.of(
            Option.own("--on=TARGET", "\"local\" (the default), \"slurm\", ssh://HOST, a bundled site or a site file."),
            Option.own("--fix", "Make the safe corrections in the file, and check it again."),
            Option.own("--adapt", "Check the job as berth run --adapt would change it."),
            Option.own("--json", "Print the result as JSON."),
            Option.own("--explain[=CODE]", "Describe a rule, or list them all."));

    public static final OptionTable OPTIONS = new OptionTable(OWN).plus(JobOptions.SBATCH.options());

    public static final String USAGE = """
            Usage: berth check SCRIPT [OPTION...]
                   berth check --explain [CODE]

            Finds a script's mistakes without running it, and shows what it would get. The script
            "-" is standard input. Exits with 1 after an error in it, and 2 if it was not checked.
            To silence a rule: # berth: ignore CODE, or # berth: ignore-file CODE

            """;

    private final Context context;
    private final Console console;
    private final LocalHost host = new LocalHost();

    public CheckCommand(Context context) {
        this.context = context;
        this.console = context.console();
    }

    public int run(List<String> words) {
        try {
            return run(LenientOptions.anywhere(OPTIONS, words));
        } catch (Problem problem) {
            console.error(problem.getMessage());
            return NOT_CHECKED;
        }
    }

    private int run(Arguments arguments) {
        if (arguments.has("help") || arguments.has("usage")) {
            console.print(
                    USAGE + new OptionTable(OWN).help()
                            + "\nIt also takes the options of sbatch, and checks them with the script. -Q prints only findings.\n");
        } else if (arguments.has("version")) {
            console.print("berth " + Release.version() + "\n");
        } else if (arguments.has("explain")) {
            console.print(explanation(arguments));
        } else {
            LenientOptions.refuseMisspeltOwn(OPTIONS, arguments);
            return check(arguments);
        }
        return 0;
    }

    private static String explanation(Arguments arguments) {
        List<String> codes = Stream.concat(arguments.name("explain").stream(), arguments.operands().stream())
                .toList();
        if (arguments.names().stream().anyMatch(name -> !name.equals("explain") && !name.equals("on"))) {
            throw new Problem("--explain takes the codes of rules, and no other option");
        }
        return codes.isEmpty()
                ? RuleManual.list()
                : codes.stream().map(RuleManual::entry).collect(joining("\n"));
    }

    private int check(Arguments arguments) {
        if (arguments.operands().size() > 1) {
            throw new Problem("check takes one script, and none of its arguments; "
                    + Text.shownWord(arguments.operands().get(1)) + " is a second word");
        }
        Optional<String> file =
                arguments.operands().stream().filter(name -> !name.equals("-")).findFirst();
        Arguments given = arguments.without(OWN).withOperands(file.stream().toList());
        String text = read(file, given);
        if (file.isEmpty() && text.isBlank()) {
            refuseAScriptTakenAsAValue(given);
        }
        boolean fixable = file.filter(
                        name -> host.inspect(context.caller().absolute(name)).kind() == Host.Status.Kind.FILE)
                .isPresent();
        if (arguments.has("fix") && !fixable) {
            throw new Problem("--fix corrects a file in place; save the script in one");
        }
        Venue venue = context.venue(arguments.value("on"), host);
        venue.notes().forEach(console::say);
        Engine engine = venue.engine();
        var subject = new Subject(
                file.orElse(given.has("wrap") ? "wrap" : "stdin"),
                text,
                given,
                venue.caller(),
                venue.host(),
                engine.layout());
        Checker.Repair repair = arguments.has("fix") ? Checker.repair(subject) : new Checker.Repair(subject, List.of());
        if (!repair.steps().isEmpty()) {
            ScriptFile.replace(
                    context.caller().absolute(file.orElseThrow()),
                    text,
                    repair.subject().text());
        }
        Subject checked = arguments.has("adapt") ? adapted(repair.subject(), engine) : repair.subject();
        Order order = checked.text().equals(repair.subject().text())
                ? venue.carrying(checked.order(), checked.text())
                : checked.order().withScript(checked.text());
        Examination examined = Examination.inFull(checked, engine, () -> engine.trial(order));
        if (arguments.has("verbose")) {
            console.say(examined.subject().options().describe());
        }
        if (arguments.has("json")) {
            console.printJson(CheckJson.of(examined, repair.steps()));
        } else {
            console.print(corrections(repair)
                    + FindingText.all(examined, screen())
                    + (arguments.has("quiet") ? "" : summary(examined, repair, fixable)));
        }
        if (!subject.isForOwnQueue() && !arguments.has("quiet")) {
            subject.layout().ifPresent(layout -> layout.site().notes().forEach(console::say));
        }
        return examined.hasErrors() ? HAS_ERRORS : 0;
    }

    private String read(Optional<String> file, Arguments given) {
        Optional<String> wrapped = given.value("wrap");
        if (wrapped.isPresent() && file.isPresent()) {
            throw new Problem("give a script or --wrap, and not both");
        }
        if (wrapped.isPresent()) {
            return BatchScript.wrapping(wrapped.get()).text();
        }
        if (file.isEmpty() && context.caller().terminals().input()) {
            refuseAScriptTakenAsAValue(given);
            throw new Problem("name a script, or pipe one in; see: berth check --help");
        }
        try {
            int limit = BatchScript.LARGEST_BYTES + 1;
            return Text.decode(
                    file.isEmpty()
                            ? host.readInput(limit)
                            : host.read(context.caller().absolute(file.get()), limit));
        } catch (IOException failure) {
            throw new Problem("cannot read " + Text.shownWord(file.orElse("stdin")) + ": " + failure.getMessage());
        }
    }

    /** In "berth check -q x.sh", -q is sbatch's --qos. */
    private void refuseAScriptTakenAsAValue(Arguments given) {
        for (String option : given.names()) {
            String value = given.value(option).orElse("");
            if (value.endsWith(".sh")
                    || host.inspect(context.caller().absolute(value)).kind() == Host.Status.Kind.FILE) {
                throw new Problem("no script is named, since " + Text.shownWord(value) + " is the value of --" + option
                        + (option.equals("qos") ? "; to print only findings, use -Q" : ""));
            }
        }
    }

    private Subject adapted(Subject written, Engine engine) {
        Adaptation adaptation = Adaptation.of(written, TrialSubmitter.of(engine));
        adaptation.report().forEach(console::say);
        return adaptation.subject();
    }

    private String corrections(Checker.Repair repair) {
        return repair.steps().stream()
                .flatMap(step -> step.corrected().stream().map(new FindingText(step.before(), screen())::ofCorrected))
                .map(correction -> correction + "\n")
                .collect(joining());
    }

    private String summary(Examination examined, Checker.Repair repair, boolean fixable) {
        int fixed = repair.steps().stream()
                .mapToInt(step -> step.corrected().size())
                .sum();
        String left = examined.findings().isEmpty() ? "no findings" : FindingText.tally(examined, fixable);
        return Excerpt.visible(examined.subject().name()) + ": "
                + (fixed == 0 ? left : "corrected " + Text.count(fixed, "mistake") + ", which leaves " + left) + "\n"
                + examined.trial()
                        .map(trial -> GrantText.of(
                                trial,
                                examined.subject().request(),
                                context.caller().timeZone()))
                        .orElse("");
    }

    private Screen screen() {
        return Screen.of(context.caller());
    }
}

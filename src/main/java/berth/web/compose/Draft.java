package berth.web.compose;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Examination;
import berth.advice.check.Given;
import berth.advice.check.Subject;
import berth.engine.Layout;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.Caller;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.slurm.option.BatchScript;
import berth.view.check.FindingText;
import berth.web.CachedTarget;
import berth.web.jobs.ProposedJob;
import io.javalin.http.Context;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A job that is being written. {@code name} stands for the script's file, which there is none of. */
public record Draft(String name, String script, String folder, List<String> arguments) {
    private static final String USUAL_NAME = "job.sh";
    private static final TimeLimit USUAL_TIME = new TimeLimit(60);

    /** Browsers send a text's line ends as CRLF, whatever was typed. */
    public static Draft sentWith(Context request) {
        UnaryOperator<String> field =
                name -> requireNonNullElse(request.formParam(name), "").replace("\r\n", "\n");
        String script = field.apply("script");
        if (Text.encode(script).length > BatchScript.LARGEST_BYTES) {
            throw new Problem("the script is larger than 4 MB; keep its data in a separate file");
        }
        if (Stream.of("name", "folder", "arguments").map(field).anyMatch(text -> text.contains("\0"))) {
            throw new Problem("a name, a folder or an argument cannot have a NUL character");
        }
        return new Draft(
                field.apply("name").isBlank() ? USUAL_NAME : field.apply("name"),
                script,
                field.apply("folder").strip(),
                field.apply("arguments").lines().toList());
    }

    /** One that the target will take as it is, with a GPU if there is any. */
    public static Draft first(CachedTarget target) {
        Optional<Site> site = target.layout().map(Layout::site);
        Optional<Partition> withGpus = site.flatMap(known -> known.openPartitions().stream()
                .sorted(Comparator.comparing(partition -> !partition.isDefault()))
                .filter(partition -> known.nodesOf(partition).stream()
                        .anyMatch(node -> !node.devices().isEmpty()))
                .findFirst());
        TimeLimit longest = withGpus.or(() -> site.map(Site::defaultPartition))
                .map(Partition::maxTime)
                .orElse(TimeLimit.UNLIMITED);
        String script = "#!/bin/bash\n#SBATCH --job-name=hello\n"
                + withGpus.map(partition -> (partition.isDefault()
                                        ? ""
                                        : "#SBATCH " + Given.word("partition", partition.name()) + "\n")
                                + "#SBATCH --gres=gpu:1\n")
                        .orElse("")
                + "#SBATCH --time=" + Times.limit(USUAL_TIME.atMost(longest), Times::full)
                + "\n\necho \"Job $SLURM_JOB_ID runs on $SLURM_JOB_NODELIST\"\n";
        return new Draft(USUAL_NAME, script, target.venue().caller().folder(), List.of());
    }

    /** The options of its command line become directives, where the form can show and change them. */
    static Draft copyOf(Recipe recipe, CachedTarget target) {
        var draft = new Draft(recipe.name(), recipe.script(), recipe.folder(), recipe.arguments());
        for (String option : recipe.options()) {
            List<String> parts = List.of(option.substring(2).split("=", 2));
            Subject subject = draft.subject(target);
            draft = draft.with(subject.set(parts.getFirst(), parts.size() > 1 ? parts.getLast() : "")
                    .appliedTo(draft.script));
        }
        return draft;
    }

    public Draft with(String text) {
        return new Draft(name, text, folder, arguments);
    }

    /** Whether a page can hold it unchanged. */
    boolean isPlainText() {
        String lines = script.replaceAll("[\n\t]", "") + folder + String.join("", arguments);
        return Text.printable(lines).equals(lines);
    }

    public Subject subject(CachedTarget target) {
        return proposed(target).subject();
    }

    Order order(CachedTarget target) {
        return proposed(target).requireFolder().order(UUID.randomUUID().toString());
    }

    /** Refuses a script that the check finds errors in. */
    public Order checkedOrder(CachedTarget target) {
        Order order = order(target);
        Examination examined = proposed(target).check(order);
        if (examined.hasErrors()) {
            throw new Problem("the job was not queued, because of " + FindingText.tally(examined, false));
        }
        return order;
    }

    private ProposedJob proposed(CachedTarget target) {
        return new ProposedJob(
                new Recipe(name, script, List.of(), arguments, absoluteFolder(target.venue()), List.of()), target);
    }

    private String absoluteFolder(Venue venue) {
        Caller caller = venue.caller();
        boolean inHome = folder.equals("~") || folder.startsWith("~/");
        return caller.absolute(
                inHome ? caller.variable("HOME").orElse("~") + folder.substring(1) : folder.isEmpty() ? "." : folder);
    }
}

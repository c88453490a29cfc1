package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;

import berth.engine.Host;
import berth.engine.Order;
import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.os.Release;
import berth.slurm.option.BatchScript;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides whether a job can be sampled without changing what it does, and if so has its script start the sampler. */
public final class Sampling {
    /** In the release. */
    static final String STARTER = "libexec/shell/sample-v1.sh";

    private static final String SWITCH = "BERTH_SAMPLE";

    /** The sampler's step takes a number, so those of the script's later steps are one higher. */
    private static final Pattern COUNTS_STEPS = Pattern.compile(
            "(?m)SLURM_JOB_?ID[}\"]*\\.[\\d$]|SLURM_STEP_?ID|^[^#\n]*(\\bsattach\\b|\\bsrun\\b(.|\\\\\n){0,1000}%\\d*[sJ])");

    private enum Choice {
        AUTO,
        ALL,
        FIRST,
        OFF
    }

    private final Host host;
    private final Consumer<String> warnings;

    public Sampling(Host host, Consumer<String> warnings) {
        this.host = host;
        this.warnings = warnings;
    }

    /** The same job, sampled; or else the order as it is. */
    public Order prepare(Order order) {
        Choice choice = choice(order.caller());
        if (choice == Choice.OFF) {
            return order;
        }
        Optional<String> folder = SampleFolder.pathFor(order.caller());
        return order.asScript(host)
                .filter(job -> folder.isPresent() && (choice != Choice.AUTO || isSafe(job)))
                .flatMap(job -> starter()
                        .flatMap(starter -> Wrapper.wrap(
                                requireNonNull(job.script()), starter, variables(job, choice, folder.orElseThrow())))
                        .map(job::withScript))
                .orElse(order);
    }

    private static Choice choice(Caller caller) {
        String word = caller.variable(SWITCH).orElse("auto");
        return Stream.of(Choice.values())
                .filter(choice -> choice.name().toLowerCase(Locale.ROOT).equals(word))
                .findFirst()
                .orElseThrow(() ->
                        new Problem(SWITCH + " cannot be " + Text.shownWord(word) + "; give auto, all, first or off"));
    }

    private boolean isSafe(Order job) {
        if (job.inForce().names().stream()
                .anyMatch(name -> name.equals("container") || name.equals("container-image"))) {
            warnUnsampled(
                    "its script runs in a container, which may lack bash and berth", "; " + SWITCH + "=all tries");
            return false;
        }
        if (BatchScript.ASKS_FOR_ITS_PATH.matcher(commands(job)).find()) {
            warnUnsampled(
                    "its script asks Slurm for its own path, which sampling would make /dev/stdin",
                    "; use $SLURM_SUBMIT_DIR");
            return false;
        }
        return true;
    }

    private Optional<String> starter() {
        Optional<String> release = host.release();
        if (release.isEmpty()) {
            warnUnsampled("the cluster has no berth", "; unpack it there as ~/berth");
            return Optional.empty();
        }
        String starter = release.get() + "/" + STARTER;
        List<Host.Status> found = host.inspectAll(List.of(starter, Wrapper.SHELL.getFirst()));
        if (found.getFirst().kind() != Host.Status.Kind.FILE) {
            warnUnsampled(
                    "the cluster's berth, in " + Text.shownWord(release.get()) + ", is too old",
                    "; replace it with version " + Release.version());
            return Optional.empty();
        }
        if (!found.getLast().executable()) {
            warnUnsampled("the cluster has no " + Wrapper.SHELL.getFirst(), "");
            return Optional.empty();
        }
        return Optional.of(starter);
    }

    private Map<String, String> variables(Order job, Choice choice, String folder) {
        Asked asked = Asked.of(job.inForce());
        boolean countsSteps =
                choice == Choice.AUTO && COUNTS_STEPS.matcher(commands(job)).find();
        if (countsSteps && asked.resources().leastNodes() > 1) {
            warnings.accept("only the job's first node is sampled, since its script relies on the numbers of its steps,"
                    + " and sampling the others takes one; " + SWITCH + "=all samples them");
        }
        return Assignment.variables(
                folder,
                job.caller().ownFolder("XDG_CONFIG_HOME", ".config").orElse("/etc/berth") + "/local.toml",
                choice != Choice.FIRST && !countsSteps,
                asked);
    }

    private static String commands(Order job) {
        return job.script() + "\n" + String.join(" ", job.given().operands());
    }

    private void warnUnsampled(String cause, String wayOut) {
        warnings.accept("the job's GPUs will not be sampled: " + cause + wayOut + ", or set " + SWITCH + "=off");
    }
}

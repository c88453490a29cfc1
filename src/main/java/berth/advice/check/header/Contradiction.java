package berth.advice.check.header;

import berth.advice.check.Finding;
import berth.advice.check.Given;
import berth.advice.check.Place;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.Gpus;
import berth.model.Resources;
import berth.model.Text;
import berth.slurm.Sizes;
import berth.slurm.Times;
import berth.slurm.option.BadOption;
import berth.slurm.option.GpuOptions;
import berth.slurm.option.ResourceOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

final class Contradiction implements Rule {

    /** Of each pair only one counts. */
    private static final Map<String, String> RIVALS = Map.ofEntries(
            Map.entry("requeue", "no-requeue"),
            Map.entry("no-requeue", "requeue"),
            Map.entry("exclusive", "oversubscribe"),
            Map.entry("oversubscribe", "exclusive"));

    @Override
    public String code() {
        return "contradiction";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                Options disagree. It is an error if `sbatch` refuses them, as it does `--mem` with `--mem-per-cpu`. \
                It is a warning if one silently wins, as with `--ntasks=1 --ntasks-per-node=2`, or an option that \
                two directives give different values. The command line may override a directive with no finding.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {

        return Stream.of(
                        refused(subject),
                        overruled(subject),
                        tasksPerNode(subject).stream(),
                        gpusPerNode(subject).stream(),
                        repeated(subject))
                .flatMap(findings -> findings);
    }

    /** Slurm's releases differ in which counts they reconcile, so a real cluster judges those itself. */
    private Stream<Finding> refused(Subject subject) {
        return subject.clashes().stream()
                .filter(clash -> clash.names().size() > 1)
                .filter(clash -> subject.isForOwnQueue()
                        || (clash.problem() instanceof BadOption bad && bad.kind() == BadOption.Kind.CONFLICT))
                .map(clash -> {
                    List<Given> options = clash.names().stream()
                            .map(name -> subject.lastGiven(name).orElseThrow())
                            .toList();
                    Finding complaint = WrittenOptions.finding(
                            this, options.getLast().place(), clash.problem().getMessage());
                    return complaint
                            .withMessage(against(options.getLast(), options.subList(0, options.size() - 1), subject))
                            .withNotes(List.of(complaint.message()))
                            .withHelp(
                                    complaint.help().isEmpty()
                                            ? "change one of them, or leave it out"
                                            : complaint.help());
                });
    }

    /** What sbatch itself warns of, as it changes a count. */
    private Stream<Finding> overruled(Subject subject) {
        return subject.sbatchWarnings().stream()
                .filter(warning -> !NoEffect.isItsWarning(warning))
                .map(warning -> finding(subject.placeOf("ntasks"), "--ntasks is too small for the other options")
                        .asWarning()
                        .note("sbatch: " + warning));
    }

    private Optional<Finding> tasksPerNode(Subject subject) {
        Optional<Given> tasks = subject.option("ntasks");
        Optional<Given> perNode = subject.option("ntasks-per-node");
        if (tasks.isEmpty() || perNode.isEmpty() || subject.header().isHeterogeneous()) {
            return Optional.empty();
        }
        Resources asked = ResourceOptions.asGiven(subject.options());
        long inAll = asked.tasksOn(1);
        int each = Objects.requireNonNull(asked.tasksPerNode());
        Resources.NodeCount nodes = asked.nodes();
        if (nodes != null && inAll > (long) nodes.most() * each) {
            int needed = (int) Math.ceilDiv(inAll, each);
            return Optional.of(finding(
                            tasks.get().place(),
                            against(
                                    tasks.get(),
                                    List.of(subject.option("nodes").orElseThrow(), perNode.get()),
                                    subject))
                    .errorIf(subject.isForOwnQueue())
                    .note("those make room for " + Text.count((long) nodes.most() * each, "task"))
                    .help(
                            "ask for " + Text.count(needed, "node") + ", or for fewer tasks",
                            subject.set("nodes", Integer.toString(needed))));
        }
        if (inAll >= each || (nodes != null && inAll < nodes.least())) {
            return Optional.empty();
        }
        return Optional.of(finding(tasks.get().place(), against(tasks.get(), List.of(perNode.get()), subject))
                .asWarning()
                .note("--ntasks wins, so the job has " + Text.count(inAll, "task") + " in all")
                .help(
                        "for " + each + " on each node, leave --ntasks out",
                        tasks.get().removed()));
    }

    private Optional<Finding> gpusPerNode(Subject subject) {
        Optional<Given> perNode = subject.option("gpus-per-node");
        Optional<Gpus> granted = GpuOptions.perNode(subject.options());
        if (perNode.isEmpty()
                || !subject.request().resources().byGres()
                || granted.equals(GpuOptions.perNode(subject.options().without("gres")))) {
            return Optional.empty();
        }
        return Optional.of(finding(
                        perNode.get().place(),
                        against(perNode.get(), List.of(subject.option("gres").orElseThrow()), subject))
                .asWarning()
                .note("--gres wins, so each node gives "
                        + Text.count(granted.orElseThrow().count(), "GPU"))
                .help("keep one", perNode.get().removed()));
    }

    private Stream<Finding> repeated(Subject subject) {
        var earlier = new HashMap<String, Given>();
        var findings = new ArrayList<Finding>();
        for (Given given : subject.given()) {
            // Every --mail-type counts.
            if (!(given.place() instanceof Span)
                    || !given.scanned().isSound()
                    || given.name().equals("mail-type")) {
                continue;
            }
            Given rival = earlier.remove(RIVALS.getOrDefault(given.name(), ""));
            Given same = earlier.put(given.name(), given);
            Given lost = same == null || meaning(same).equals(meaning(given)) ? rival : same;
            if (lost != null) {
                findings.add(finding(lost.place(), against(lost, List.of(given), subject))
                        .asWarning()
                        .note("only the last one counts")
                        .help("keep one", lost.removed()));
            }
        }
        return findings.stream();
    }

    /** So that 60 and 1:00:00 are one time. */
    private static Object meaning(Given given) {
        Optional<?> parsed = given.name().startsWith("time")
                ? Times.tryParseLimit(given.value())
                : given.name().startsWith("mem") ? Sizes.tryParse(given.value()) : Optional.empty();
        return parsed.isPresent() ? parsed.get() : given.value();
    }

    private static String against(Given option, List<Given> others, Subject subject) {
        return Given.word(option.name(), option.value()) + " disagrees with "
                + others.stream()
                        .map(other -> Given.word(other.name(), other.value()) + " (" + where(other, subject) + ")")
                        .collect(Collectors.joining(" and "));
    }

    private static String where(Given given, Subject subject) {
        return given.place() instanceof Span span
                ? "line " + subject.lines().numberAt(span.start())
                : ((Place.Outside) given.place()).source();
    }
}

package berth.advice.check.modules;

import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Rule;
import berth.advice.check.Severity;
import berth.advice.check.Span;
import berth.advice.check.Subject;
import berth.model.PathNames;
import berth.model.Refusal;
import berth.model.Text;
import berth.modules.Catalog;
import berth.modules.Entry;
import berth.modules.Kin;
import berth.modules.ModuleSystem;
import berth.modules.Modules;
import berth.modules.Search;
import berth.slurm.HostList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class UnknownModule implements Rule {
    private static final int MOST_OFFERED = 5;
    private static final int SHORT_NAME = 7;

    @Override
    public String code() {
        return "unknown-module";
    }

    @Override
    public Severity severity() {
        return Severity.ERROR;
    }

    @Override
    public String manual() {
        return """
                A `module load` line names a module that the job's nodes do not have. Lmod then loads nothing of that
                line, and the script goes on without its software. Case matters; `berth modules WORD` searches.
                [modules.md](modules.md#checking-a-script) says which lines are tried, and when this is only a warning.""";
    }

    @Override
    public Stream<Finding> check(Subject subject) {
        return DryRuns.about(subject, LoadFailure.Unknown.class, (fault, _) -> Optional.of(explain(subject, fault)));
    }

    private Finding explain(Subject subject, DryRuns.Fault fault) {
        Modules modules = subject.get(JobModules.OF).modules();
        String name = fault.failure().name();
        Span place = Span.of(fault.failure().word());
        List<String> elsewhere = modules.trees().stream()
                .filter(tree -> !modules.catalog(tree).meantBy(name).isEmpty())
                .flatMap(tree -> tree.nodes().stream())
                .toList();
        if (!elsewhere.isEmpty() && Collections.disjoint(elsewhere, fault.tree().nodes())) {
            return onOtherNodes(
                    subject,
                    finding(place, "the module " + name + " is only on " + HostList.fold(elsewhere)),
                    elsewhere);
        }
        Finding finding = finding(place, "there is no module " + name + " here");
        ModuleSystem system = modules.system().orElseThrow();
        if (!system.seesHierarchies()) {
            finding =
                    finding.note(system.name() + " cannot tell whether it would appear once another module is loaded");
        }
        if (!subject.isForOwnQueue()) {
            finding = finding.asWarning()
                    .note("that is as this login node has it; if only the job's nodes have the module, silence this");
        }
        return withNearest(finding, place, name, modules.catalog(fault.tree()));
    }

    private static Finding onOtherNodes(Subject subject, Finding finding, List<String> nodes) {
        Set<String> having = Set.copyOf(nodes);
        Finding labelled = finding.withLabel("not on the job's nodes");
        return subject.layout().stream()
                .flatMap(layout -> layout.site().partitions().stream())
                .filter(partition -> having.containsAll(partition.nodes()))
                .findFirst()
                .map(partition -> labelled.help(
                        "run in partition " + partition.name(), subject.set("partition", partition.name())))
                .orElseGet(() -> labelled.withHelp("ask for those nodes, with --constraint or --nodelist"));
    }

    private static Finding withNearest(Finding finding, Span place, String name, Catalog catalog) {
        List<Entry> kin = Kin.of(name, catalog);
        if (kin.isEmpty()) {
            kin = Search.nearMiss(name, catalog.visible())
                    .filter(near -> isATypo(name, near))
                    .map(near -> Kin.of(near + name.replaceFirst("^[^/]*", ""), catalog))
                    .orElse(List.of());
        }
        if (kin.isEmpty()) {
            return finding.note(Refusal.ADAPT)
                    .withHelp("search the descriptions too, with: berth modules "
                            + Text.words(name, '/').getFirst());
        }
        List<String> names = kin.stream().map(Entry::fullName).distinct().toList();
        Entry best = kin.getFirst();
        String word = name.contains("/") && !name.equalsIgnoreCase(best.name()) ? best.fullName() : best.name();
        Fix fix = Fix.replace(place, word);
        boolean onlyTheCaseDiffers = word.equalsIgnoreCase(name)
                && !word.equals(name)
                && kin.stream().allMatch(entry -> entry.name().equals(best.name()));
        return finding.note("the nearest: " + String.join(", ", names.subList(0, Math.min(MOST_OFFERED, names.size()))))
                .help("load " + word, fix.safeIf(onlyTheCaseDiffers && finding.isError()));
    }

    /** Short names that are two letters apart, as cudnn and cuda are, belong to different software. */
    private static boolean isATypo(String typed, String near) {
        String name = typed.replaceFirst("/[^/]*$", "");
        return name.length() > SHORT_NAME
                || Stream.of(near, PathNames.nameOf(near))
                        .anyMatch(known -> lettersBeyond(name, known) <= 1 && lettersBeyond(known, name) <= 1);
    }

    private static int lettersBeyond(String word, String other) {
        String rest = word.toLowerCase(Locale.ROOT);
        for (char letter : other.toLowerCase(Locale.ROOT).toCharArray()) {
            rest = rest.replaceFirst(Pattern.quote(String.valueOf(letter)), "");
        }
        return rest.length();
    }
}

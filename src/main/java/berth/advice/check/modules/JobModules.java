package berth.advice.check.modules;

import berth.advice.check.Subject;
import berth.advice.shell.Script;
import berth.engine.Host;
import berth.engine.Layout;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Site;
import berth.modules.Modules;
import berth.modules.ShellHooks;
import berth.modules.Tree;
import berth.schedule.Admission;
import berth.slurm.option.Export;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Where a job's module lines will run: on which nodes, and with which variables. */
public final class JobModules {
    public static final Subject.Derived<JobModules> OF = JobModules::new;

    private final Subject subject;
    private final Modules modules;
    private final Optional<List<Node>> eligible;
    private final Map<String, String> exported;

    private JobModules(Subject subject) {
        this.subject = subject;
        this.modules = Modules.of(
                subject.host(),
                subject.caller(),
                subject.layout().map(Layout::site).filter(_ -> subject.isForOwnQueue()));
        this.eligible = subject.layout().flatMap(this::eligible);
        this.exported = exported(subject);
    }

    public Modules modules() {
        return modules;
    }

    /** The nodes that the job could get; or, if its options do not tell, all. */
    public List<Node> nodes() {
        return eligible.or(() -> subject.layout().map(layout -> layout.site().nodes()))
                .orElse(List.of());
    }

    boolean knowsNodes() {
        return eligible.isPresent();
    }

    /** They are read without the variables that the script sets, which could lead to module files that it has written. */
    List<Tree> trees() {
        var inherited = new HashMap<>(subject.caller().environment());
        if (modules.areTheSites()) {
            inherited.keySet().removeIf(name -> !exported.containsKey(name) && !name.equals("PATH"));
        }
        return modules.trees(nodes(), inherited);
    }

    /** The variables that {@code --export} sets. */
    Set<String> assigned() {
        return exported.keySet().stream()
                .filter(name -> !Objects.equals(
                        exported.get(name), subject.caller().environment().get(name)))
                .collect(Collectors.toSet());
    }

    /** Whether the job starts with what this shell has loaded, or with nothing. */
    boolean knowsWhatIsLoaded() {
        return modules.areTheSites() || exported.containsKey("MODULEPATH");
    }

    /** Whether options give the job module paths that cannot be followed. */
    boolean hasUnknownPaths() {
        return !subject.lacks("export-file")
                || subject.doubts("export")
                || assigned().stream().anyMatch(ModuleSequence.MODULE_VARIABLE.asMatchPredicate());
    }

    /** Why the job may find other modules than berth does. */
    Optional<String> doubt() {
        if (readsProfile() || ShellHooks.usersBashEnv(exported).isPresent()) {
            return Optional.of("the job reads your start-up files first, and they may add modules");
        }
        if (modules.areTheSites()) {
            return Optional.empty();
        }
        if (!knowsWhatIsLoaded()) {
            return Optional.of("the job does not inherit this shell's MODULEPATH, and may have another");
        }
        return trees().stream()
                .flatMap(tree -> tree.folders().stream())
                .filter(folder -> !subject.isForOwnQueue()
                        && subject.host()
                                        .inspect(subject.caller().absolute(folder))
                                        .kind()
                                == Host.Status.Kind.MISSING)
                .findFirst()
                .map(folder -> folder + " is on MODULEPATH but not on this machine; the job's nodes may have it");
    }

    boolean readsProfile() {
        return subject.body().filter(Script::readsProfile).isPresent();
    }

    private static Map<String, String> exported(Subject subject) {
        try {
            return Export.environment(subject.options().value("export"), subject.caller());
        } catch (Problem _) {
            return subject.caller().environment();
        }
    }

    private Optional<List<Node>> eligible(Layout layout) {
        if (subject.doubts(
                "partition", "constraint", "nodelist", "exclude", "gres", "gpus", "gpus-per-node", "reservation")) {
            return Optional.empty();
        }
        Site site = layout.site();
        try {
            return Optional.of(Admission.of(subject.request(), layout.user(), site, layout.upkeep()).demands().stream()
                    .flatMap(demand -> demand.suitableNodes(site).stream())
                    .distinct()
                    .toList());
        } catch (Problem _) {
            return Optional.empty();
        }
    }
}

package berth.advice.check.modules;

import berth.advice.check.Rule;
import java.util.List;

public final class ModuleRules {
    public static final Rule NEEDS_ANOTHER = new ModuleNeedsAnother();

    public static final List<Rule> ALL = List.of(
            new UnknownModule(),
            NEEDS_ANOTHER,
            new ModuleOrder(),
            new ModuleConflict(),
            new ModuleInPipe(),
            new ModulesUnchecked());

    private ModuleRules() {}
}

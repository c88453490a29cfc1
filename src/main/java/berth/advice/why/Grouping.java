package berth.advice.why;

import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.model.JobState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts an array's tasks together by what became of them. */
final class Grouping {
    private Grouping() {}

    /** Each group is told as its first task is. Tasks that wait are left as they are. */
    static List<Case> byCause(List<Case> cases) {
        record Fate(JobState state, List<String> causes, Explanation.@Nullable Wait waiting, boolean lookedInto) {}
        var groups = new LinkedHashMap<Fate, List<Case>>();
        for (Case each : cases) {
            List<String> causes =
                    each.causes().stream().map(Explanation.Cause::message).toList();
            groups.computeIfAbsent(
                            new Fate(each.state(), causes, each.waiting(), each.run() != null), _ -> new ArrayList<>())
                    .add(each);
        }
        return groups.values().stream()
                .map(group -> group.getFirst().and(group.subList(1, group.size())))
                .toList();
    }
}

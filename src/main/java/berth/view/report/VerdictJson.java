package berth.view.report;

import berth.model.Text;
import berth.usage.verdict.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

record VerdictJson(
        String code, String level, String message, @Nullable String help, List<ChangeJson> changes) {
    record ChangeJson(@Nullable String from, @Nullable String to) {}

    static List<VerdictJson> of(List<Verdict> verdicts) {
        return verdicts.stream()
                .map(verdict -> new VerdictJson(
                        verdict.code(),
                        Text.word(verdict.level()),
                        verdict.message(),
                        verdict.help(),
                        verdict.changes().stream()
                                .map(change -> new ChangeJson(change.from(), change.to()))
                                .toList()))
                .toList();
    }
}

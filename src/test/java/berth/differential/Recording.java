package berth.differential;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Writes answers into the files of cases. It runs only when named: see the package's comment. */
class Recording {
    private static final boolean AGAIN = System.getenv("AGAIN") != null;

    private final List<String> timedOut = new ArrayList<>();

    @Test
    void recordWhatIsMissing() {
        for (CaseFile file : CaseFile.chosen()) {
            List<Case> stale = file.chosenCases().stream()
                    .filter(each -> AGAIN || file.recorded(each).isEmpty())
                    .toList();
            List<Case> differing = file.chosenCases().stream()
                    .filter(each -> each.difference()
                            .filter(own -> own.answer().isEmpty())
                            .isPresent())
                    .toList();
            record(
                    Lab.onSlurm(),
                    file,
                    stale,
                    (each, answer) -> now -> now.withSlurm(new Case.Recorded(file.checksum(each), answer)));
            record(Lab.onMixed(), file, differing, (_, answer) -> now -> now.withBerth(answer));
        }
        assertThat(timedOut).as("the cases that timed out").isEmpty();
    }

    private void record(
            Lab side, CaseFile file, List<Case> cases, BiFunction<Case, Answer, UnaryOperator<Case>> change) {
        Stage.play(side, file, cases, (each, answer) -> {
            if (answer.timedOut()) {
                timedOut.add(each.title() + ": " + answer.lines());
            } else {
                file.update(each, change.apply(each, answer));
            }
        });
    }
}

package berth.differential;

import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import berth.Lab;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** berth gives the answers that real Slurm gave. */
@Execution(ExecutionMode.SAME_THREAD)
class ReplayTest {
    private static final int FILES_AT_ONCE = 3;

    @TestFactory
    Stream<DynamicNode> berthAnswersAsSlurmDid() {
        Lab.onMixed().open().close(); // Skips everything at once where no lab can be had.
        ExecutorService stages = Executors.newFixedThreadPool(FILES_AT_ONCE);
        List<DynamicNode> files =
                CaseFile.chosen().stream().map(file -> replay(file, stages)).toList();
        return files.stream().onClose(stages::close);
    }

    private static DynamicNode replay(CaseFile file, ExecutorService stages) {
        List<Case> cases = file.chosenCases();
        Future<Map<Case, Answer>> answers = stages.submit(() -> Stage.answers(Lab.onMixed(), file, cases));
        return dynamicContainer(
                file.name(),
                cases.stream()
                        .map(each -> dynamicTest(
                                each.title(),
                                () -> check(file, each, answers.get().get(each)))));
    }

    private static void check(CaseFile file, Case which, Answer actual) {
        Answer slurm = file.recorded(which).orElseThrow(() -> new AssertionError("new or changed; run Recording"));
        Answer expected = which.difference()
                .map(own ->
                        own.answer().orElseThrow(() -> new AssertionError("berth's answer is missing; run Recording")))
                .orElse(slurm);
        if (!expected.isMetBy(actual)) {
            throw new AssertionError("%s: %s (- expected, + berth)\n%s%s"
                    .formatted(file.name(), which.title(), which.lines(), expected.diff(actual)));
        }
        if (which.difference().isPresent() && slurm.equals(actual)) {
            throw new AssertionError("berth answers as Slurm does, so this is not a difference");
        }
    }
}

package berth.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.Host;
import berth.engine.LocalHost;
import berth.engine.Unreachable;
import berth.model.Caller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each look is by a new {@link Slurm}, as when {@code watch} runs a command again, on a clock that the test owns. */
class PolitenessTest implements LoginNode {
    private static final Question QUEUE = Question.aboutLoad(List.of("squeue"));
    private static final Question SETTINGS = Question.aboutSettings(List.of("scontrol"));
    private static final Question HISTORY = Question.aboutLoad(List.of("sacct"));
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    @TempDir
    Path home;

    private final List<String> calls = new CopyOnWriteArrayList<>();
    private volatile Instant now = START;
    private volatile Duration takes = Duration.ZERO;
    private volatile String silent = "";

    @Test
    void eachKindOfQuestionHasItsRate() {
        everySecondFor(61, QUEUE, SETTINGS);

        assertThat(times("squeue")).containsExactly(0, 10, 20, 30, 40, 50, 60);
        assertThat(times("scontrol")).containsExactly(0, 60);
    }

    @Test
    void aSlowAnswerIsUsedForLonger() {
        takes = Duration.ofSeconds(4);
        everySecondFor(45, QUEUE);

        assertThat(times("squeue")).containsExactly(0, 24, 48);
    }

    @Test
    void aSilentDaemonIsLeftAloneForEverLongerAndTheOtherIsStillAsked() {
        silent = "sacct";
        everySecondFor(200, QUEUE, HISTORY);

        assertThat(times("sacct")).containsExactly(0, 5, 15, 35, 75, 135, 195);
        assertThat(times("squeue")).hasSize(20);
        assertThatThrownBy(() -> command().look(HISTORY).text())
                .isInstanceOf(Unreachable.class)
                .hasMessage(
                        "no answer from Slurm's accounting (sacct: no answer); berth leaves it alone for the next 55 s");

        silent = "";
        now = now.plusSeconds(55);
        assertThat(command().look(HISTORY).text()).isEqualTo("said");
    }

    @Test
    void theUsersOwnChangeIsSeenAtOnce() {
        everySecondFor(2, QUEUE, SETTINGS);
        command().outdateAnswers();
        everySecondFor(2, QUEUE, SETTINGS);

        assertThat(times("squeue")).containsExactly(0, 2);
        assertThat(times("scontrol")).containsExactly(0);
    }

    @Test
    void answersArePrivateAndADamagedOneIsAskedForAgain() throws IOException {
        everySecondFor(1, QUEUE);
        try (Stream<Path> files = Files.list(home.resolve("cache/slurm"))) {
            Path file = files.findFirst().orElseThrow();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            Files.writeString(file, "nonsense");
        }
        everySecondFor(2, QUEUE);

        assertThat(times("squeue")).containsExactly(0, 1);
    }

    private void everySecondFor(int seconds, Question... questions) {
        for (int i = 0; i < seconds; i++) {
            assertThat(command().look(List.of(questions))).hasSameSizeAs(questions);
            now = now.plusSeconds(1);
        }
    }

    private Slurm command() {
        var caller = new Caller(
                List.of(),
                Map.of("BERTH_HOME", home.toString()),
                "/",
                0,
                0,
                new Caller.Terminals(false, false, false),
                List.of());
        return new Slurm(this, caller, Answers.of(caller, "slurm"), () -> now);
    }

    private List<Integer> times(String name) {
        return calls.stream()
                .filter(call -> call.startsWith(name + " "))
                .map(call -> Integer.valueOf(call.substring(name.length() + 1)))
                .toList();
    }

    @Override
    public synchronized Reply run(Command command) {
        String name = command.words().getFirst();
        calls.add(name + " " + Duration.between(START, now).toSeconds());
        now = now.plus(takes);
        return name.equals(silent) ? Reply.none(name) : new Reply(0, "said", "");
    }

    @Override
    public Process start(List<String> words, Map<String, String> environment) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Host files() {
        return new LocalHost();
    }
}

package berth.manual;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.manual.Tutorial.Step;
import berth.model.Text;
import berth.modules.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Types each bundled site's tutorial into a terminal, and compares the screen with the page. */
class TutorialsTest {
    /** {@code enter} types a line and waits for the next prompt. The screen is printed even if one never comes. */
    private static final String TERMINAL = """
            tmux() { command tmux -u -S "$HOME/tmux" "$@"; }
            screen() { tmux capture-pane -pJ -S -; }
            prompts=0
            prompted() {
              local deadline=$((SECONDS + 90))
              until (($(screen | grep -cE '%s') > prompts)); do
                ((SECONDS < deadline))
                sleep 0.1
              done
              prompts=$((prompts + 1))
            }
            enter() { tmux send-keys -l -- "$1"; tmux send-keys Enter; prompted; }
            trap 'screen; tmux kill-server' EXIT
            echo "PS1='\\$SLURMD_NODENAME$ '" >~/.bashrc
            tmux new-session -d -x 200 -y 50 env LMOD_PAGER=cat bash
            prompted
            """.formatted(Tutorial.PROMPT);

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    static List<String> sites() throws IOException {
        try (Stream<Path> files = Files.list(Lab.PROJECT.resolve("sites"))) {
            return files.filter(Files::isDirectory)
                    .map(site -> site.getFileName().toString())
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("sites")
    void everyStepShowsWhatThePageShows(String site) {
        lab.needProgram("tmux");
        Trees.needLmod();
        var page = Tutorial.of(Page.read("docs/tutorials/" + site + ".md"));
        page.files().forEach(lab::write);
        assertThat(page.steps()).hasSizeGreaterThan(3);

        String screen = lab.out(page.steps().stream()
                .map(step -> "enter " + Text.shellQuoted(step.command()) + "\n")
                .collect(Collectors.joining("", TERMINAL, "")));

        List<Step> seen = Tutorial.steps(screen.strip());
        assertThat(seen).as(screen).hasSize(page.steps().size() + 1);
        for (int i = 0; i < page.steps().size(); i++) {
            Step shown = page.steps().get(i);
            assertThat(seen.get(i).node()).as("where %s ran", shown.command()).isEqualTo(shown.node());
            assertThat(seen.get(i))
                    .withFailMessage(
                            "%s printed%n%sbut the page shows%n%s",
                            shown.command(), seen.get(i).printed(), shown.printed())
                    .matches(shown::describes);
        }
    }
}

package berth.cli.reference;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReferenceTest {
    private static final String KEYS = """
            berth dev\tdu\t--list-m\t
            berth --on pvc-t\tsit\tsh\tgau\t
            berth run --on=nvidia-m\t --snapshot -t 5 --keep-g\t tra\t --keep-g\t
            berth pin --cell=ti\t
            berth sbatch --open-mode app\t
            berth --on=ssh://host:22 site export --into res\t
            berth service interr\t
            man -w berth-run >pages; exit
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bash | .bashrc                  | berth() { echo "$*" >>typed; }
            zsh  | .zshrc                   | berth() { echo "$*" >>typed; }; autoload compinit; compinit -D
            fish | .config/fish/config.fish | function berth; echo $argv >>typed; end
            """)
    void afterBerthEnvAShellCompletesAndFindsThePages(String shell, String startUp, String recorder) {
        Stream.of(shell, "man", "script").forEach(lab::needProgram);
        lab.write("keys", KEYS);
        lab.write("start-up", "eval \"$(berth env)\"\n" + recorder + "\n");
        // Without that folder, fish reads all of the machine's man pages.
        assertThat(lab.out("""
                install -D start-up ~/%s; mkdir -p results ~/.local/share/fish/generated_completions
                touch train.sh results.txt
                MANPATH=/usr/share/man TERM=xterm script -qc %s /dev/null <keys >screen
                sed 's,/$,,' typed; cat pages
                """.formatted(startUp, shell))).isEqualTo("""
                device dump --list-metrics
                --on pvc-tiles site show gaudi
                run --on=nvidia-mix --snapshot -t 5 --keep-going train.sh --keep-g
                pin --cell=tile
                sbatch --open-mode append
                --on=ssh://host:22 site export --into results
                service interr
                %s/man/man1/berth-run.1
                """.formatted(Lab.RELEASE.share()));
    }

    @Test
    void eachCommandOfTheHelpHasAPageThatFormatsWithoutWarnings() {
        lab.needProgram("man");
        String help = lab.out("berth --help");
        List<String> pages = Pattern.compile("(?m)^  ([a-z]+)  +[A-Z]")
                .matcher(help)
                .results()
                .map(command -> "berth-" + command.group(1))
                .toList();
        assertThat(lab.out("ls " + Lab.RELEASE.share() + "/man/man1")
                        .replace(".1", "")
                        .lines())
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(Stream.of("berth"), pages.stream()).toList());

        Lab.Result shown = lab.run("LC_ALL=C.UTF-8 MANWIDTH=200 man --warnings=w berth " + String.join(" ", pages));
        assertThat(shown.err()).isEmpty();
        assertThat(shown.out().replaceAll("\\s+", " "))
                .contains(
                        "berth-why(1) Say why a job waits",
                        "-t, --time=TIME The time limit",
                        "berth run [OPTION...] --each FILE",
                        "--into=FOLDER By default, slurm-config.",
                        "eval \"$(berth env)\"")
                .doesNotContain("interrupt-jobs", "%n");
    }
}

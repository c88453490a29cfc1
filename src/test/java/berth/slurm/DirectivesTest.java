package berth.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Problem;
import berth.model.Request;
import berth.model.Text;
import berth.slurm.option.BatchScript;
import berth.slurm.option.JobOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectivesTest {
    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            `#SBATCH --time=soon` ; Invalid --time specification
            `#SBATCH --array=3-1` ; Invalid job array specification
            `#SBATCH --tiem=5` ; did you mean --time?
            `#SBATCH -J "open` ; Unmatched
            `#SBATCH hetjob` ; heterogeneous
            `#SBATCH –-nodes=1` ; a typographic dash (U+2013)
            `#SBATCH —nodes=1` ; a typographic dash (U+2014)
            `#SBATCH -−nodes=1` ; a typographic dash (U+2212)
            `#SBATCH --job‑name=x` ; a typographic dash (U+2011)
            `#SBATCH --array=1–3` ; a typographic dash
            `#SBATCH \uDC96nodes=1` ; a typographic dash
            `#SBATCH -J “two words”` ; a typographic quote (U+201C)
            `#SBATCH -J "mixed”` ; a typographic quote (U+201D)
            `#SBATCH\u00A0--nodes=1` ; a no-break space (U+00A0)
            `#SBATCH --nodes\u00A01` ; a no-break space
            `#SBATCH --mem=1G\u202F` ; a no-break space (U+202F)
            `#SBATCH --nodes=\u200B1` ; an invisible character (U+200B)
            `#PBS -l place=scatter` ; cannot translate "-l place=scatter"
            `#BSUB -gpu num=1` ; --ignore-pbs
            """)
    void aBadDirectiveIsRefusedWithItsLineAndTheCause(String line, String cause) {
        assertThatThrownBy(() -> read("", line))
                .hasMessageContaining(cause)
                .hasMessageMatching("(?s).*job.sh[,:] line 3.*");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            `#SBATCH -J “name”` ; has a typographic quote
            `#SBATCH -J a\u00A0--mem=1G` ; has a no-break space
            `#SBATCH -o –-mem=1G` ; has a typographic dash
            \u00A0                         ; counts as a command
            \uFEFF#SBATCH -t 5             ; a byte order mark
            `#SLURM -t 5` ; change that to #SBATCH
            """)
    void aDirectiveThatSlurmWouldMisreadIsWarnedAbout(String line, String cause) {
        read("", line);
        assertThat(warnings)
                .singleElement()
                .asString()
                .startsWith("job.sh, line 3 ")
                .contains(cause);
    }

    @Test
    void lookAlikesInCommentsAndQuotesAreTheAuthorsOwn() {
        Request request = read("# a – b", "#SBATCH -J café # 2–3 hours", "#SBATCH --comment=\"it’s – fine\"");
        assertThat(request.comment()).isEqualTo("it’s – fine");
        assertThat(warnings).isEmpty();
    }

    @Test
    void aLookAlikeInTheFirstLineIsWarnedAbout() {
        JobOptions.merge(Typed.options(""), Typed.caller(Map.of()), script("#!/bin/sh –l\n"), warnings::add);
        assertThat(warnings).singleElement().asString().startsWith("job.sh, line 1 has a typographic dash");
    }

    @Test
    void foreignDirectivesAreReadOnlyInTheHeader() {
        Request request = read("#BSUB -W 1:30", "#PBS -m be -W depend=afterok:7", "cat <<END", "#PBS -N other", "END");
        assertThat(request).isEqualTo(Typed.read("-t 90 --mail-type=BEGIN,END -d afterok:7"));
    }

    @Test
    void tooManyDirectivesAreRefused() {
        assertThatThrownBy(() -> read("#SBATCH -n1\n".repeat(100_000))).hasMessageContaining("1000 directives at most");
        assertThatThrownBy(() -> read("#SBATCH -" + "H".repeat(1_000_000)))
                .hasMessageContaining("more than 10000 options");
    }

    @Test
    void badScriptsAreRefusedWithTheCause() {
        Map.ofEntries(
                        Map.entry("\uFEFF#!/bin/sh\n", "line 1 starts with a byte order mark"),
                        Map.entry("\uDCFF\uDCFE#\0!\0", "UTF-16"),
                        Map.entry("#!/bin/sh\n\n#SBATCH -t 5\r\n", "the first is on line 3"),
                        Map.entry("#!/bin/sh\rtrue\r", "alone"),
                        Map.entry("\u007fELF\0", "binary file"),
                        Map.entry("# notes\n#!/bin/sh\n", "remove the lines above its #! line, which is line 2"),
                        Map.entry(" #!/bin/sh\n", "remove the space"),
                        Map.entry("#!/bin/sh\n" + "#".repeat(BatchScript.LARGEST_BYTES), "larger than 4 MB"))
                .forEach((text, cause) -> assertThatThrownBy(() -> script(text)).hasMessageContaining(cause));
    }

    @Property(seed = "1", tries = 2000, edgeCases = EdgeCasesMode.NONE)
    void aLookAlikeAnywhereInADirectiveIsNeverPassedOver(@ForAll("spoiled") String line) {
        warnings.clear();
        String said;
        try {
            read("#SBATCH" + line);
            said = String.join("\n", warnings);
        } catch (Problem problem) {
            said = problem.getMessage();
        }
        assertThat(said).contains("line 2", "(U+");
    }

    @Provide
    Arbitrary<String> spoiled() {
        String line =
                " -J name --time=1-2 -a 1-3 --gres=gpu:1 -C a|b -d singleton -w n[1-2] --mail-type=END,FAIL -o a.out";
        return Arbitraries.of("–", "—", "“", "’", "\u00A0", "\u200B", "\uFEFF", "\uDCA0")
                .flatMap(odd -> Arbitraries.integers()
                        .between(0, line.length() - 1)
                        .flatMap(at -> Arbitraries.of(0, 1)
                                .map(replaced -> line.substring(0, at) + odd + line.substring(at + replaced))));
    }

    private Request read(String... lines) {
        BatchScript script = script("#!/bin/sh\n" + String.join("\n", lines) + "\n");
        return Typed.read(
                JobOptions.merge(Typed.options(""), Typed.caller(Map.of()), script, warnings::add), warnings::add);
    }

    private static BatchScript script(String text) {
        return BatchScript.of("job.sh", Text.encode(text));
    }
}

package berth.advice.check;

import static org.assertj.core.api.Assertions.assertThat;

import berth.model.Text;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** These run the whole checker, so each case also shows that one mistake makes one finding. In tables, "¶" ends a line. */
class HeaderRulesTest {
    private static final String SITE = """
            version = 1
            [[nodes]]
            names = "n[1-4]"
            cpus = 64
            memory = "256G"
            gpus = 4
            """;

    @TempDir
    Path folder;

    private Path site;

    @BeforeEach
    void writeTheSite() throws IOException {
        site = Files.writeString(folder.resolve("site.toml"), SITE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '§', textBlock = """
            §#SBTACH --time=5§                      @ misspelt-directive  @ §#SBTACH§            @ §#SBATCH --time=5§
            §SBATCH -t 5¶#SBATCH -N 1§              @ misspelt-directive  @ SBATCH               @ §#SBATCH -t 5¶#SBATCH -N 1§
            §#SBATCH¶--time=5¶#SBATCH -N 1§         @ misspelt-directive  @ --time=5             @ §#SBATCH¶#SBATCH --time=5¶#SBATCH -N 1§
            §#SBATCH \u2013-nodes=1§                @ look-alike          @ \u2013               @ §#SBATCH --nodes=1§
            §#SBATCH \u2014nodes 1 \u2013c 2 # \u2013§ @ look-alike       @ \u2014               @ §#SBATCH --nodes 1 -c 2 # \u2013§
            §#SBATCH -J \u201Cmy job\u201D§         @ look-alike          @ \u201C               @ §#SBATCH -J "my job"§
            §#SBATCH\u00A0--time=5§                 @ look-alike          @ §\u00A0§             @ §#SBATCH --time=5§
            §\u200B#SBATCH --time=5§                @ look-alike          @ §\u200B§             @ §#SBATCH --time=5§
            §\u00A0¶#SBATCH --time=5§               @ look-alike          @ §\u00A0§             @ § ¶#SBATCH --time=5§
            §#SBATCH --time= 1:00:00§               @ stray-word          @ --time= 1:00:00      @ §#SBATCH --time=1:00:00§
            §#SBATCH --time = 5§                    @ stray-word          @ --time = 5           @ §#SBATCH --time=5§
            §#SBATCH --mem=16 GB§                   @ stray-word          @ --mem=16 GB          @ §#SBATCH --mem=16GB§
            §#SBATCH --mail-type=END, FAIL§         @ stray-word          @ --mail-type=END, FAIL @ §#SBATCH --mail-type=END,FAIL§
            §#SBATCH time=5§                        @ stray-word          @ time=5               @ §#SBATCH --time=5§
            §#SBATCH -- time=5§                     @ stray-word          @ -- time=5            @ §#SBATCH --time=5§
            §#SBATCH --jobname=a§                   @ unknown-option      @ --jobname=a          @ §#SBATCH --job-name=a§
            §#SBATCH --cpus_per_task 2§             @ unknown-option      @ --cpus_per_task 2    @ §#SBATCH --cpus-per-task 2§
            §#SBATCH -output=a.out§                 @ unknown-option      @ -output=a.out        @ §#SBATCH --output=a.out§
            §#SBATCH --mem=1.5G§                    @ bad-value           @ --mem=1.5G           @ §#SBATCH --mem=1536M§
            §#SBATCH --mem 16GiB§                   @ bad-value           @ --mem 16GiB          @ §#SBATCH --mem 16G§
            §#SBATCH -t2h30m§                       @ bad-value           @ -t2h30m              @ §#SBATCH -t02:30:00§
            §set -e¶#SBATCH -t 5¶#SBATCH -c 2§      @ late-directive      @ §#SBATCH -t 5§       @ §#SBATCH -t 5¶#SBATCH -c 2¶set -e§
            """)
    void anErrorWhoseMeaningIsPlainIsCorrected(String lines, String code, String marked, String corrected) {
        Draft draft = draft(lines);
        Finding finding = only(draft);
        assertThat(finding.code()).isEqualTo(code);
        assertThat(finding.isError()).isTrue();
        assertThat(draft.marked(finding)).isEqualTo(marked);
        assertThat(repaired(draft)).isEqualTo(draft(corrected).subject().text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '§', textBlock = """
            §# Submit with:¶#sbatch --array=1-500§       @ WARNING misspelt-directive  @ §# Submit with:¶#SBATCH --array=1-500§
            §  #SBATCH -t 5§                             @ WARNING misspelt-directive  @ §#SBATCH -t 5§
            §  #SBTACH -t 5§                             @ WARNING misspelt-directive  @ §#SBATCH -t 5§
            §!SBATCH -t 5§                               @ WARNING misspelt-directive  @ §#SBATCH -t 5§
            §./a¶#SBATCH -t 5§                           @ ERROR late-directive        @ §#SBATCH -t 5¶./a§
            §#SBATCH -o $SLURM_ARRAY_TASK_ID§            @ WARNING unexpanded-variable @ §#SBATCH -o %a§
            §#SBATCH --output=my logs.txt§               @ ERROR stray-word            @ §#SBATCH --output="my logs.txt"§
            §#SBATCH -o a.out stdout§                    @ ERROR stray-word            @ §#SBATCH -o a.out # stdout§
            §#SBATCH -G 1 --mem=16¶python a.py§          @ ERROR memory-unit           @ §#SBATCH -G 1 --mem=16G¶python a.py§
            §#SBATCH --mem=32¶sleep 1; touch done.flag§  @ WARNING memory-unit         @ §#SBATCH --mem=32G¶sleep 1; touch done.flag§
            §#SBATCH -c8 --mem-per-cpu=16¶julia a.jl§    @ WARNING memory-unit         @ §#SBATCH -c8 --mem-per-cpu=16G¶julia a.jl§
            §# SBATCH --time=5§                          @ WARNING spaced-directive    @ §#SBATCH --time=5§
            §#SBATCH -N 1 #SBATCH -t 5§                  @ WARNING misspelt-directive  @ §#SBATCH -N 1¶#SBATCH -t 5§
            §#SBATCH -t 9¶#SBTACH -t 5§                  @ WARNING misspelt-directive  @ §#SBATCH -t 9¶#SBATCH -t 5§
            §#SBATCH --tiem=5§                           @ ERROR unknown-option        @ §#SBATCH --time=5§
            §#SBATCH --walltime 5§                       @ ERROR unknown-option        @ §#SBATCH --time 5§
            §#SBATCH -t 5 --image=a/b§                   @ ERROR unknown-option        @ §#SBATCH -t 5§
            §#SBATCH --reboot -t 5§                      @ ERROR unsupported-option    @ §#SBATCH  -t 5§
            §#SBATCH -J my job§                          @ ERROR stray-word            @ §#SBATCH --job-name="my job"§
            §#SBATCH -N 1 one node will do§              @ ERROR stray-word            @ §#SBATCH -N 1 # one node will do§
            §#SBATCH -J it's§                            @ ERROR open-quote            @ §#SBATCH -J its§
            §#SBATCH -J "a b§                            @ ERROR open-quote            @ §#SBATCH -J "a b"§
            §#SBATCH -J a\u2013b§                        @ WARNING look-alike          @ §#SBATCH -J a-b§
            §#SBATCH -o ~/a.out§                         @ ERROR unexpanded-variable   @ §#SBATCH -o /home/ada/a.out§
            §#SBATCH -e a.$J.err§                        @ WARNING unexpanded-variable @ §#SBATCH -e a.%J.err§
            §#SBATCH --mem=16¶Rscript a.R§               @ ERROR memory-unit           @ §#SBATCH --mem=16G¶Rscript a.R§
            §#SBATCH -G 1 --mem=128§                     @ WARNING memory-unit         @ §#SBATCH -G 1 --mem=128G§
            §#SBATCH -n 1¶#SBATCH --ntasks-per-node=2§   @ WARNING contradiction       @ §#SBATCH --ntasks-per-node=2§
            §#SBATCH -t 5¶#SBATCH -t 9§                  @ WARNING contradiction       @ §#SBATCH -t 9§
            §#SBATCH --requeue¶#SBATCH --no-requeue§     @ WARNING contradiction       @ §#SBATCH --no-requeue§
            §#SBATCH --gres=gpu:1 --gpus-per-node=2§     @ WARNING contradiction       @ §#SBATCH --gres=gpu:1§
            §#SBATCH -N2 -n8 --ntasks-per-node=2¶srun a§ @ ERROR contradiction         @ §#SBATCH -N4 -n8 --ntasks-per-node=2¶srun a§
            §#SBATCH -a 1-3 -o %A.out -e err§            @ WARNING array-output        @ §#SBATCH -a 1-3 -o %A_%a.out -e err_%a§
            §if a; then¶#SBATCH -t 5¶b; fi§              @ ERROR late-directive        @ §#SBATCH -t 5¶if a; then¶b; fi§
            §# berth: ignore memory-unt§                 @ WARNING unknown-code        @ §# berth: ignore memory-unit§
            """)
    void aGuessIsOfferedAndNotMade(String lines, String expected, String offered) {
        Draft draft = draft(lines);
        Finding finding = only(draft);
        assertThat(finding.severity() + " " + finding.code()).isEqualTo(expected);
        assertThat(draft.fixed(finding)).isEqualTo(draft(offered).subject().text());
        assertThat(repaired(draft)).isEqualTo(draft.subject().text());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', quoteCharacter = '§', textBlock = """
            §#SBATCH -J¶#SBATCH -t 5§                       @ ERROR bad-value             @ --job-name needs a value
            §#SBATCH --array=5-1§                           @ ERROR bad-value             @ --array
            §#SBATCH --gres=gpu:two:x --mem-per-gpu=8G§     @ ERROR bad-value             @ --gres
            §#SBATCH --constraint=[a100|h100]§              @ ERROR unsupported-option    @ brackets or counts
            §#SBATCH -C a100*2&ib§                          @ ERROR unsupported-option    @ brackets or counts
            §#SBATCH -C [a100|§                             @ ERROR bad-value             @ --constraint
            §#SBATCH --me=1G§                               @ ERROR unknown-option        @ short for several
            §#SBATCH --mem=1G --mem-per-cpu=1G§             @ ERROR contradiction         @ --mem-per-cpu=1G disagrees with --mem=1G (line 2)
            §#SBATCH -N 2 -n 1§                             @ WARNING contradiction       @ --ntasks is too small
            §#SBATCH -n $TASKS§                             @ ERROR unexpanded-variable   @ $TASKS is not expanded
            §#SBATCH -p ${QUEUE}§                           @ ERROR unexpanded-variable   @ ${QUEUE} is not expanded
            §#SBATCH -o $(date +%F).out§                    @ ERROR unexpanded-variable   @ is not expanded
            §#SBATCH -J run-$SEED§                          @ WARNING unexpanded-variable @ $SEED
            §#SBATCH -o logs/a -e logs/b§                   @ ERROR output-folder         @ logs does not exist
            §#SBATCH -o logs/a --hold§                      @ WARNING output-folder       @ logs does not exist
            §#SBATCH -o %j/a§                               @ ERROR output-folder         @ named after the job's id
            §#SBATCH -D gone -o logs/a§                     @ ERROR missing-path          @ cannot run in
            §#SBATCH -i gone§                               @ ERROR missing-path          @ the input file
            §#SBATCH --x11§                                 @ WARNING no-effect           @ --x11 has no effect here
            §#SBATCH -N1 --mem=1G¶#SBATCH hetjob¶#SBATCH --mem-per-cpu=1G§ @ ERROR unsupported-option @ heterogeneous
            §#SBATCH -t 9¶true¶#SBATCH -t 5§                @ WARNING late-directive      @ after the first command
            §# berth: ignore§                               @ WARNING unknown-code        @ names no rule
            """)
    void aMistakeIsNamed(String lines, String expected, String words) {
        Finding finding = only(draft(lines));
        assertThat(finding.severity() + " " + finding.code()).isEqualTo(expected);
        assertThat(finding.message()).contains(words);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "##SBATCH -t 5¶###SBATCH -t 5¶#!SBATCH -t 5¶#xSBATCH -t 5¶# #SBATCH -t 5",
                "# SBATCH options follow¶# SBATCH - the header¶#SBATCH¶#sbatch --array=1-3 job.sh¶# sbatch --time=5¶#PATCH -p1",
                "#SBATCH -t 9¶# SBATCH -t 5",
                "#SBATCH -c2 --time 1-12 --mem=4gb # 4 \u2013 or $MORE, ~ish",
                "#SBATCH --array=[0-4] --gres=gpu:0 --mem=0 -o %x-%j.out",
                "#SBATCH --gres=gpu --nodes=-1 --mem=500 -o %A.out -e %A.out",
                "#SBATCH -t 60¶#SBATCH --time=1:00:00 --mail-type=END --mail-type=FAIL",
                "#SBATCH -J \"a \u2013 b\" --comment=$5 --mem=16M -o a~",
                "#SBATCH -N 2 -n 3 --ntasks-per-node=2¶srun a",
                "#SBATCH -a 1-3 -o all.out --open-mode=append",
                "#SBATCH -a 1-3 -o /dev/null -e %3a.err",
                "#SBATCH -a 7 -o one.out",
                "sbatch <<EOF¶#!/bin/sh¶#SBATCH -t $T¶# berth: ignore nothing¶EOF",
                "echo '#!/bin/sh¶#SBATCH -t 5¶' >next.sh",
                "#PBS -l walltime=1:00:00",
                "exit¶#SBATCH -t 5",
            })
    void aCorrectScriptHasNoFinding(String lines) {
        assertThat(check(draft(lines))).isEmpty();
    }

    @Test
    void aDirectiveInAnotherLanguageIsLateOnlyIfNoStringCanHoldIt() {
        assertThat(codes(exactly("#!/usr/bin/env perl\nuse strict;\n#SBATCH -t 5\n")))
                .contains("late-directive");
        assertThat(codes(exactly("#!/usr/bin/env perl\nprint \"\n#SBATCH -t 5\n\";\n")))
                .doesNotContain("late-directive");
    }

    @Test
    void theWaysToSpoilAFileAreUndone() {
        String good = "#!/bin/bash\n# caf\u00E9\n#SBATCH -t 5\ntrue\n";
        assertUndone(good, "shebang", "\n \n" + good);
        assertUndone(good, "shebang", " " + good);
        assertUndone(good, "shebang", good.replace("#!", "# !"));
        assertUndone(good, "shebang", good.substring(1));
        assertUndone(good, "shebang", "# caf\u00E9\n#!/bin/bash\n#SBATCH -t 5\ntrue\n");
        assertUndone(good, "byte-order-mark", "\uFEFF" + good);
        assertUndone(good, "dos-line-ends", good.replace("\n", "\r\n"));
        assertUndone(good, "dos-line-ends", good.replace("\n", "\r\r\n"));
        assertUndone(good, "cr-line-ends", good.replace('\n', '\r'));
        assertUndone(good, "not-a-script", Text.decode(good.getBytes(StandardCharsets.UTF_16)));
        assertUndone("#!/bin/sh\n#SBATCH -t 5\n", "misspelt-directive", "#!/bin/sh #SBATCH -t 5\n");
        assertUndone("#!/bin/sh -l\n", "look-alike", "#!/bin/sh \u2013l\n");
        assertUndone("#!/bin/sh\n#SBATCH -t 5\n", "old-directive", "#!/bin/sh\n#SLURM -t 5\n");
        assertUndone(
                "#!/bin/sh\n#SBATCH -o %u-%j\n",
                "unexpanded-variable", "#!/bin/sh\n#SBATCH -o $USER-${SLURM_JOB_ID}\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat <<E\nHELO\r\nE\n", "tail -n 2 $0\nexit\nBIN\r\nary\r\n"})
    void carriageReturnsThatMayBeDataStay(String body) {
        Draft draft = exactly("#!/bin/bash\n" + body);
        assertThat(codes(draft)).containsExactly("dos-line-ends");
        assertThat(repaired(draft)).isEqualTo(draft.subject().text());
    }

    @Test
    void aDirectiveBelowTheLastCommandMayBeASpare() {
        Draft draft = exactly("#!/bin/bash\n./a\n#SBATCH --exclusive\n");
        assertThat(only(draft).severity()).isEqualTo(Severity.WARNING);
        assertThat(repaired(draft)).isEqualTo(draft.subject().text());
    }

    @Test
    void anArraysIndexIsPutIn() {
        assertThat(repaired(draft("#SBATCH -a 1-3 -o $SLURM_ARRAY_TASK_ID"))).contains("-o %a\n");
    }

    @Test
    void aFileFromWindowsHasItsOtherMistakesToldAtOnceAndInTheirPlaces() {
        Draft draft = exactly("\uFEFF#!/bin/bash\r\n#SBATCH -t 5\r\n#SBATCH --mem=8\r\ntrue\r\n");
        assertThat(check(draft)).map(draft::marked).containsExactly("\uFEFF", "\r", "--mem=8");
    }

    @Test
    void whatIsNoScriptHasOneFinding() {
        for (String text : List.of(
                "",
                " \n",
                "\177ELF\0\r\n",
                "#!/bin/sh\n\0",
                "#!/bin/sh\n" + "#SBATCH -t x\n".repeat(1001),
                "#!/bin/sh\n" + "\u00E9".repeat(2 << 20))) {
            assertThat(codes(exactly(text))).containsExactly("not-a-script");
        }
        assertThat(codes(exactly("#SBATCH -t 5\ntrue\n"))).containsExactly("shebang");
        assertThat(only(exactly("#!/bin/bsah\n")).help()).isEqualTo("did you mean /bin/bash?");
    }

    @Test
    void aMkdirInTheScriptIsTooLate() throws IOException {
        Draft draft = draft("#SBATCH -o logs/%j.out¶mkdir -p \"$PWD/logs\"");
        assertThat(only(draft).notes()).singleElement().asString().contains("mkdir on line 3 is too late");
        Files.createDirectory(folder.resolve("logs"));
        assertThat(check(draft)).isEmpty();
    }

    @Test
    void aDirectiveThatIsNotReadIsNotMissedByOtherRules() {
        assertThat(codes(draft("nvidia-smi"))).containsExactly("no-gpu-requested");
        for (String header : List.of(
                "#SBTACH -G 1",
                "# SBATCH -G 1",
                "#SBATCH --gers=gpu:1",
                "#SBATCH \u2013G 1",
                "#SBATCH -G $N",
                "true¶#SBATCH -G 1",
                "#SBATCH gres=gpu:1")) {
            assertThat(codes(draft(header + "¶nvidia-smi")))
                    .as(header)
                    .hasSize(1)
                    .doesNotContain("no-gpu-requested");
        }
    }

    @Test
    void theCommandLineAndVariablesAreCheckedAndOverrideQuietly() {
        assertThat(check(draft("#SBATCH -t 5 --mem=8 -J $NAME").options("-t9", "--mem=8G", "-J", "a")))
                .isEmpty();
        assertThat(only(draft("").options("--mem", "8")).place())
                .isEqualTo(new Place.Outside("command line", "--mem=8"));
        assertThat(only(draft("").variable("SBATCH_TIMELIMIT", "2h")).place())
                .isEqualTo(new Place.Outside("$SBATCH_TIMELIMIT", "--time=2h"));
    }

    @Test
    void whatARealClusterMayHaveIsNoError() {
        Draft foreign = Draft.of(
                "#SBATCH --image=a --module gpu --gres=lscratch:10 -L a:1 --reboot --x11",
                "#SBATCH --mem-bind=local",
                "#SBATCH hetjob");
        assertThat(check(foreign)).isEmpty();
        assertThat(check(Draft.of("#SBATCH --tiem=5 -o logs/a").in(folder)))
                .map(Finding::severity)
                .containsExactly(Severity.WARNING, Severity.WARNING);
        assertThat(only(Draft.of("#SBATCH --time=soon")).isError()).isTrue();
    }

    @Test
    void aCommentSilencesItsLineOrTheNextOrTheFile() {
        assertThat(codes(draft("#SBATCH --mem=8 # berth: ignore memory-unit because it is tiny")))
                .isEmpty();
        assertThat(codes(draft("#SBATCH --mem=8 --x11 # small # berth: ignore no-effect, memory-unit")))
                .isEmpty();
        assertThat(codes(draft("# berth: ignore memory-unit¶# berth: ignore no-effect¶#SBATCH --mem=8 --x11")))
                .isEmpty();
        assertThat(codes(draft("# berth: ignore no-gpu-requested¶nice \\¶  nvidia-smi")))
                .isEmpty();
        assertThat(codes(draft("true¶# berth: ignore-file memory-unit").options("--mem=8")))
                .isEmpty();

        assertThat(codes(draft("#SBATCH -t 5 # berth: ignore memory-unit¶#SBATCH --mem=8")))
                .containsExactly("memory-unit");
        assertThat(codes(draft("#SBATCH --mem=8 # berth: ignore no-effect"))).containsExactly("memory-unit");
        assertThat(codes(draft("#SBATCH --mem=8¶echo '# berth: ignore-file memory-unit'")))
                .containsExactly("memory-unit");
    }

    private void assertUndone(String good, String code, String spoilt) {
        assertThat(codes(exactly(spoilt))).as(spoilt).containsExactly(code);
        assertThat(repaired(exactly(spoilt))).isEqualTo(good);
    }

    private Draft draft(String lines) {
        return exactly("#!/bin/bash\n" + lines.replace('¶', '\n') + "\ntrue\n");
    }

    private Draft exactly(String text) {
        return Draft.exactly(text).on(site).in(folder);
    }

    private static List<Finding> check(Draft draft) {
        return Checker.check(draft.subject());
    }

    private static List<String> codes(Draft draft) {
        return check(draft).stream().map(Finding::code).toList();
    }

    private static Finding only(Draft draft) {
        List<Finding> findings = check(draft);
        assertThat(findings).hasSize(1);
        return findings.getFirst();
    }

    private static String repaired(Draft draft) {
        return Checker.repair(draft.subject()).subject().text();
    }
}

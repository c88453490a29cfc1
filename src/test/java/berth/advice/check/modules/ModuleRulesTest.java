package berth.advice.check.modules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Draft;
import berth.advice.check.Finding;
import berth.advice.check.Severity;
import berth.model.Site;
import berth.modules.Trees;
import berth.site.SiteFile;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModuleRulesTest {
    @TempDir
    static Path folder;

    private static Site site;

    @BeforeAll
    static void writeSite() {
        Trees.needLmod();
        site = SiteFile.read(Trees.site(folder));
        Trees.lua(folder, "core/clang/17", "family('cc')");
        Trees.lua(folder, "core/picky/1", "if not os.getenv('SLURM_JOB_ID') then LmodError('only in a job') end");
        Trees.lua(folder, "core/stack/1", "prepend_path('MODULEPATH', '/stacks/' .. (os.getenv('ARCH') or 'plain'))");
        Trees.lua(folder, "core/runs/1", "execute{cmd='touch " + folder + "/ran', modeA={'load'}}");
        Trees.lua(folder, "mine/tool/1", "os.execute('touch " + folder + "/ran')");
    }

    private static Draft draft(String... lines) {
        return Draft.of(lines).on(site).in(folder).variable("HOME", folder.toString());
    }

    private static Finding only(Draft draft) {
        List<Finding> findings = draft.findings(ModuleRules.ALL);
        assertThat(findings).hasSize(1);
        return findings.getFirst();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            module load python/3.9 => unknown-module => module load Python/3.9 => true
            module load gcc Pyhton => unknown-module => module load gcc Python => false
            module load gcc/9.1 || exit 1 => unknown-module => module load gcc/9.4 || exit 1 => false
            module load gc; module load openmpi => unknown-module => module load gcc; module load openmpi => false
            ml hdf5 => module-needs-another => ml gcc/12.1 openmpi/4.1 hdf5 => true
            ml openmpi; ml hdf5 => module-needs-another => ml gcc/12.1 openmpi; ml hdf5 => false
            ml gcc/9 openmpi hdf5 => module-needs-another => ml gcc/9 openmpi gcc/12.1 hdf5 => false
            module load numpy => module-needs-another => module load Python/3.9 numpy => true
            ml numpy~ml Python/3.11 => module-needs-another => ml Python/3.9 numpy~ml Python/3.11 => false
            ml numpy~. env~ml Python/3.11 => module-needs-another => ml Python/3.9 numpy~. env~ml Python/3.11 => false
            ml hdf5~ml clang => module-needs-another => ml gcc/12.1 openmpi/4.1 hdf5~ml clang => false
            ml numpy Python/3.9~ml Python/3.11 => module-order => ml Python/3.9 numpy~ml Python/3.11 => false
            module load scipy => module-needs-another => module load Python/3.9 scipy => true
            module load openmpi gcc/9.4 => module-order => module load gcc/9.4 openmpi => false
            module load numpy~module load Python/3.9 => module-order => module load Python/3.9 numpy => true
            ml Python~ml conda => module-conflict => ml Python~module unload Python~ml conda => false
            module load gcc 2>&1 | tee log~ml openmpi => module-in-pipe => module load gcc 2>&1~ml openmpi => false
            """)
    void oneMistakeMakesOneFindingWithItsCorrection(String script, String code, String corrected, boolean safe) {
        Draft draft = draft(script.split("~"));
        Finding finding = only(draft);
        assertThat(finding.code()).isEqualTo(code);
        assertThat(finding.isError()).isEqualTo(!code.equals("module-in-pipe"));
        assertThat(draft.fixed(finding)).isEqualTo("#!/bin/bash\n" + corrected.replace('~', '\n') + "\n");
        assertThat(finding.fix().safe()).isEqualTo(safe);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "module purge; module -q load gcc/12 openmpi; ml hdf5; module list; ml",
                "ml Python; ml -Python conda",
                "ml gcc/9; module swap gcc/9 gcc/12; ml openmpi hdf5",
                "module load Python/.3.12; module try-load nosuch; module unload nosuch",
                "module use mine; module load tool nosuch",
                "export MODULEPATH=mine:$MODULEPATH; ml tool nosuch",
                "#SBATCH --export=ALL,MODULEPATH=mine\nml tool nosuch",
                "module load ../mine/tool nosuch",
                "source env.sh; module load nosuch",
                "module restore work; module load openmpi",
                "module load \"$COMPILER\"; module load openmpi",
                "module load nosuch || module load gcc; module load openmpi",
                "if module load nosuch; then echo; fi",
                "module load nosuch 2>/dev/null",
                "if [ -d /there ]; then module load nosuch gcc; fi; module load openmpi",
                "setup() { module load gcc; }; setup; module load openmpi",
                "module() { :; }; module load nosuch",
                "{\nmodule load gcc\nmake\n} | tee log",
                "module load picky",
                "eb new.eb; module load new",
                "export ARCH=zen; module load stack; module load nosuch",
                "module load runs; module load nosuch",
                "#SBATCH --gpus=1\nmodule load cuda",
                "#SBATCH -p gpuu\nmodule load cuda"
            })
    void aScriptThatMayBeRightGetsNoFindingAndNoneOfItRuns(String script) {
        assertThat(draft(script).findings(ModuleRules.ALL)).isEmpty();
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    @Test
    void afterADoubtfulLineANameThatIsNowhereIsStillFound() {
        assertThat(only(draft("[ -d /there ] && ml gcc", "ml nosuch")).message())
                .isEqualTo("there is no module nosuch here");
        assertThat(only(draft("[ -d /there ] && ml gcc", "module purge", "ml openmpi"))
                        .code())
                .isEqualTo("module-needs-another");
    }

    @Test
    void otherSoftwareWithALikeNameIsNotOffered() {
        assertThat(only(draft("#SBATCH --gpus=1", "ml cudnn/8.1")).fix()).isNull();
    }

    @Test
    void whatALoginNodeLacksMayBeOnTheJobsNodes() {
        Finding finding = only(
                Draft.of("ml python").variable("HOME", folder.toString()).variable("MODULEPATH", folder + "/core"));
        assertThat(finding.code()).isEqualTo("unknown-module");
        assertThat(finding.isError()).isFalse();
        assertThat(finding.fix().safe()).isFalse();
    }

    @Test
    void theJobsNodesDecide() {
        Draft onCpus = draft("#SBATCH -p cpu", "ml cuda");
        Finding sure = only(onCpus);
        assertThat(sure.isError()).isTrue();
        assertThat(sure.message()).isEqualTo("the module cuda is only on gpu[1-2]");
        assertThat(onCpus.fixed(sure)).contains("#SBATCH -p gpu\n");

        Finding likely = only(draft("ml cuda"));
        assertThat(likely.severity()).isEqualTo(Severity.WARNING);
        assertThat(likely.notes()).singleElement().asString().contains("on cpu1, but not on all");
    }

    @Test
    void aJobWithShardsGetsOnlyNodesThatHaveGpus() {
        Site divided = site.withNodes(
                site.nodes().stream().map(node -> node.withShardsPerGpu(4)).toList());
        assertThat(draft("#SBATCH --gres=shard:1", "ml cuda").on(divided).findings(ModuleRules.ALL))
                .isEmpty();
    }

    @Test
    void theSubmittersFoldersCountUnlessNothingIsExported() {
        String path = folder + "/gcc/12";
        assertThat(draft("ml openmpi").variable("MODULEPATH", path).findings(ModuleRules.ALL))
                .isEmpty();
        assertThat(only(draft("ml openmpi").variable("MODULEPATH", path).options("--export=NONE"))
                        .isError())
                .isTrue();
    }

    @Test
    void startUpFilesLeaveOnlyAWarning() {
        Draft login = Draft.exactly("#!/bin/bash -l\nml python\n").on(site).variable("HOME", folder.toString());
        assertThat(Stream.of(login, draft("ml python").variable("BASH_ENV", "/home/ada/env"))
                        .map(ModuleRulesTest::only))
                .noneMatch(finding -> finding.isError() || finding.fix().safe());
    }

    @Test
    void whatPreventsTheCheckIsNamed() {
        assertThat(only(draft("ml gcc").variable("LMOD_PKG", "/nowhere")).notes())
                .singleElement()
                .asString()
                .contains("install the package lmod");
        assertThat(only(Draft.of("ml gcc")).notes()).singleElement().asString().contains("MODULEPATH is not set");
    }

    @Test
    void environmentModulesIsAskedAsFarAsItKnows() {
        String program = Trees.needEnvironmentModules();
        Function<String, Draft> cluster = script -> Draft.of(script)
                .variable("HOME", folder.toString())
                .variable("MODULES_CMD", program)
                .variable("MODULEPATH", Trees.tcl(folder));
        assertThat(cluster.apply("module load png; module unload png; ml zlib-ng")
                        .findings(ModuleRules.ALL))
                .isEmpty();
        assertThat(only(cluster.apply("ml zlib; ml zlib-ng")).message())
                .isEqualTo("zlib-ng cannot be loaded beside zlib");
        assertThat(only(cluster.apply("module load --no-auto png")).message())
                .isEqualTo("png needs zlib/1.2 to be loaded first");
        assertThat(only(cluster.apply("ml zlib pgn")).notes())
                .anyMatch(note -> note.contains("cannot tell"))
                .contains("the nearest: png/1.6");
        assertThat(cluster.apply("[ -d /there ] && ml zlib; ml below").findings(ModuleRules.ALL))
                .isEmpty();
    }
}

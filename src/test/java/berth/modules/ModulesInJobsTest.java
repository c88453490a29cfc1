package berth.modules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** These tests take turns with one service, since none changes its site. */
@Execution(ExecutionMode.SAME_THREAD)
class ModulesInJobsTest {
    private static final String LOAD = "module load gcc/12 openmpi && ml hdf5 && echo \"$LOADEDMODULES\"";
    private static final String LOADED = "gcc/12.1:openmpi/4.1:hdf5/1.14";

    @AutoClose
    private static final Lab lab = Lab.onThisMachine();

    @BeforeAll
    static void writeSite() {
        Trees.needLmod();
        Trees.site(lab.open().folder());
    }

    private static String out(String lines) {
        return lab.out("export BERTH_ON=$PWD/site.toml\n" + lines);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/bin/bash -eu",
                "/bin/bash -l",
                "/bin/bash --posix",
                "/bin/sh",
                "/bin/sh -eu",
                "/bin/sh -l",
                "/usr/bin/env sh",
                "/usr/bin/zsh",
                "/usr/bin/fish"
            })
    void aScriptHasModulesWhateverItsShellAndThoughNothingIsExported(String shell) {
        lab.needProgram(shell.replaceFirst(" .*", ""));
        lab.write("job.sh", "#!" + shell + "\n" + LOAD + "\ncommand -v srun\n");
        assertThat(out("job --export=NONE job.sh"))
                .startsWith(LOADED + "\n" + lab.home())
                .endsWith("/release/libexec/commands/srun\n");
    }

    @Test
    void anShScriptKeepsItsNameArgumentsAndStatus() {
        lab.write("sh.sh", "#!/bin/sh\nhead -n 1 \"$0\"; printf '[%s]' \"$@\"; exit 7\n");
        assertThat(out("job sh.sh 'a b' '' -c; sacct -nXP -j $id -o ExitCode"))
                .isEqualTo("#!/bin/sh\n[a b][][-c]7:0\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "srun sh -c",
                "srun sh -c 'bash -c \"$0\"'",
                "srun bash -i -c",
                "srun env sh -i -c",
                "srun zsh -i -c",
                "srun zsh -c 'zsh -c $0'",
                "salloc -Q bash -c"
            })
    void soDoStepsAndInteractiveShells(String start) {
        lab.needProgram("zsh");
        assertThat(out("touch ~/.zshrc; " + start + " '" + LOAD + "'")).contains(LOADED);
    }

    @Test
    void soDoesTheShellOfSalloc() {
        lab.needProgram("script");
        lab.write("typed", "ml cuda; echo \"has $LOADEDMODULES\"; exit\n");
        assertThat(out("script -qec 'salloc -p gpu' /dev/null <typed")).contains("has cuda/12.2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"bash -eu", "zsh", "fish"})
    void berthEnvSetsUpTheUsersOwnShell(String shell) {
        lab.needProgram(shell.replaceFirst(" .*", ""));
        lab.write(
                "lines",
                "eval \"$(berth env --on ./site.toml)\"\n" + LOAD
                        + "\nprintenv CENTRE; test -d $SCRATCH && command -v ssh\n");
        assertThat(lab.out(shell + " lines"))
                .isEqualTo(LOADED + "\nit's a \\ $centre\n" + Lab.RELEASE.tools() + "/ssh\n");
    }

    @Test
    void eachTaskHasItsOwnNodesTreeEvenWhenStartedFromAnotherKind() {
        lab.write(
                "has", "#!/bin/bash\nmodule is-avail cuda && echo $SLURMD_NODENAME yes || echo $SLURMD_NODENAME no\n");
        assertThat(out("chmod +x has; srun -N 3 ./has | sort")).isEqualTo("cpu1 no\ngpu1 yes\ngpu2 yes\n");
        assertThat(out("salloc -Q -N 3 srun -N 1 -n 1 -w gpu1 srun --overlap -N 1 -n 1 -w cpu1 ./has"))
                .isEqualTo("cpu1 no\n");
    }

    @Test
    void aJobInheritsLoadedModulesUnlessNothingIsExported() {
        assertThat(out("""
                eval "$(berth env)"; module load gcc/9 Python/3.9
                job --wrap 'ml openmpi -Python; echo "$LOADEDMODULES ${PYTHON_IS-unset}"'
                job --export=NONE --wrap 'ml openmpi 2>/dev/null || echo "no parent, ${PYTHON_IS-unset}"'
                """)).isEqualTo("gcc/9.4:openmpi/4.1 unset\nno parent, unset\n");
    }

    @Test
    void anotherSitesModulesAndVariablesAreForgotten() {
        assertThat(lab.out("""
                eval "$(berth env --on nvidia-mix)"; module load cuda
                berth --on ./site.toml srun bash -c 'ml cudnn 2>/dev/null || ml gcc; echo $LOADEDMODULES; echo $SCRATCH' >seen
                eval "$(berth env --on ./site.toml)"; ml cudnn 2>/dev/null || ml gcc
                diff seen <(echo $LOADEDMODULES; echo $SCRATCH); echo $LOADEDMODULES
                """)).isEqualTo("gcc/12.1\n");
    }

    @Test
    void theUsersOwnStartUpFilesAreStillRead() {
        lab.needProgram("zsh");
        assertThat(out("""
                mkdir -p zdot; echo 'module load Python' >~/bash-env; echo 'echo zshenv' >zdot/.zshenv; echo 'echo zshrc' >zdot/.zshrc
                BASH_ENV='$HOME/bash-env' srun srun --overlap bash -c 'echo $PYTHON_IS'
                ZDOTDIR=$PWD/zdot srun zsh -i -c 'echo ${ZDOTDIR##*/}'
                """)).isEqualTo("3.11\nzshenv\nzshrc\nzdot\n");
    }

    @Test
    void theSubmittersValueOfASitesVariableIsKept() {
        assertThat(out("srun --export=NONE printenv CENTRE; CENTRE=mine srun printenv CENTRE"))
                .isEqualTo("it's a \\ $centre\nmine\n");
    }

    @Test
    void withoutLmodOnlyModulesAreLost() {
        assertThat(out("""
                export LMOD_PKG=/nowhere
                job --wrap 'module load gcc; echo "went on after $?"'
                berth doctor | grep ' modules '; ! berth modules gcc 2>&1
                """).lines())
                .hasSize(4)
                .contains("went on after 127")
                .filteredOn(line -> line.contains("install the package lmod"))
                .hasSize(3);
    }

    @Test
    void aSiteWithNoModulePathsIsUntouched() {
        assertThat(lab.out("berth --on local srun env; berth env --on local"))
                .contains("SLURM_JOB_ID")
                .doesNotContain("MODULE", "BASH_ENV", "BASH_FUNC", "ZDOTDIR", "BERTH_SITE", "libexec/tools");
    }
}

package berth.modules;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ModuleSearchTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @BeforeEach
    void writeSite() {
        Trees.needLmod();
        Trees.site(lab.folder());
    }

    private String out(String lines) {
        return lab.out("export BERTH_ON=$PWD/site.toml\n" + lines);
    }

    /** A real Slurm has no layout, and so these start no service. */
    private String outOnACluster(String lines) {
        return lab.out("export BERTH_ON=slurm MODULEPATH=$PWD/core\n" + lines);
    }

    @Test
    void namesRankAboveDescriptionsAndEveryLineWorks() {
        assertThat(out("berth modules GCC; berth modules mpi an; berth modules scipy; berth modules cuda"))
                .isEqualTo("""
                gcc: GNU compilers
                  module load gcc/12.1
                  module load gcc/9.4

                hdf5: Data files, built with GCC
                  module load gcc/12.1 openmpi/4.1 hdf5/1.14
                openmpi: An MPI
                  module load gcc/12.1 openmpi/4.1
                  module load gcc/9.4 openmpi/4.1
                scipy
                  module load Python/3.9 scipy/1.11  # also loads numpy
                cuda
                  module load cuda/12.2  # only on gpu[1-2]
                """);
        assertThat(
                        out(
                                "berth modules / | sed -n 's/^  \\(.*\\)/(\\1\\n)/p' >all; srun -p gpu bash -e all; grep -c load all"))
                .isEqualTo("11\n");
        assertThat(out("berth modules --json cuda").replaceAll("\\s+", " "))
                .contains(
                        "\"complete\" : true",
                        "\"full_name\" : \"cuda/12.2\"",
                        "\"description\" : null",
                        "\"nodes\" : [ \"gpu1\", \"gpu2\" ]");
    }

    @Test
    void aMissOffersTheNearestName() {
        assertThat(outOnACluster("berth modules pyhton/3 2>&1 || echo $?; berth modules | grep Python")
                        .replaceAll(" +", " "))
                .isEqualTo("berth: no module matches \"pyhton/3\"; did you mean Python?\n1\nPython 3.11 3.9 -\n");
        assertThat(lab.run("berth --on slurm modules gcc").err()).contains("MODULEPATH is not set");
    }

    @Test
    void theTreeIsReadAgainOnlyWhenItChanges() {
        Trees.lua(lab.folder(), "core/spy/1", "os.execute('echo read >>" + lab.folder() + "/log')");
        assertThat(outOnACluster("""
                ask() { : >log; berth modules "$@" | tail -n 1; cat log; }
                ask spy
                MODULEPATH=$PWD/gcc/12:$MODULEPATH ask hdf5
                echo "whatis('Description: edited')" >mpi/12/hdf5/1.14.lua; ask edited
                for file in "$BERTH_HOME"/cache/modules/*; do truncate -s -9 "$file"; done; ask spy
                ask --refresh spy
                """).lines())
                .containsExactly(
                        "  module load spy/1",
                        "read",
                        "  module load gcc/12.1 openmpi/4.1 hdf5/1.14",
                        "  module load gcc/12.1 openmpi/4.1 hdf5/1.14",
                        "read",
                        "  module load spy/1",
                        "read",
                        "  module load spy/1",
                        "read");
    }

    @Test
    void oddFilesAndFoldersAreOnlyText() {
        Trees.lua(lab.folder(), "core/broken/1", "this is not Lua");
        Trees.lua(
                lab.folder(),
                "core/odd/1",
                "whatis('Description: caf\\195\\169 \\27[31m\\255')",
                "print('noise')",
                "prereq('odd2')");
        Trees.lua(lab.folder(), "core/odd2/1", "prereq('odd')");
        assertThat(
                        outOnACluster(
                                "mv core $'it\\'s \\303\\251 $(x)'; MODULEPATH=$(echo \"$PWD\"/it*):/nowhere berth modules café"))
                .startsWith("odd: café \\x1b[31m")
                .endsWith("  module load odd2/1 odd/1\n");
    }

    @Test
    void bothSystemsReadATclTreeAndEnvironmentModulesSaysWhatItMisses() {
        String search =
                "export MODULEPATH=" + Trees.tcl(lab.folder()) + "; berth modules compresses 2>&1; berth modules png";
        String lines = """
                zlib: Compresses data
                  module load zlib/1.2  # the default
                  module load zlib/1.3
                %spng
                  module load zlib/1.2 png/1.6
                """;
        assertThat(outOnACluster(search)).isEqualTo(lines.formatted(""));
        assertThat(outOnACluster("export MODULES_CMD=" + Trees.needEnvironmentModules() + "; " + search))
                .isEqualTo(
                        lines.formatted(
                                "berth: Environment Modules cannot list the modules that appear only once another is loaded\n"));
    }

    @Test
    void everyBundledModuleIsLabelledAndLoadsByItsLine() {
        assertThat(outOnACluster("""
                . "${LMOD_PKG:-/usr/share/lmod/lmod}/init/bash"
                for site in "$PROJECT"/sites/*/; do
                  export MODULEPATH=$(printf '%s:' "$site"core "$site"gaudi2)
                  berth modules simulated | grep '^  module' | while read -r line; do (eval "$line") && echo loaded; done
                done | wc -l
                find "$PROJECT"/sites -mindepth 3 -name '*.lua' | wc -l
                """).lines().distinct()).singleElement().isNotEqualTo("0");
    }
}

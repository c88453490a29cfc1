package berth.modules;

import berth.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Module trees for tests. */
public final class Trees {
    private Trees() {}

    public static void needLmod() {
        Lab.need(Lmod.find(Map.of()).isPresent(), "Lmod");
    }

    /** Its MODULES_CMD. */
    public static String needEnvironmentModules() {
        String program = System.getenv("ENVIRONMENT_MODULES") + "/libexec/modulecmd.tcl";
        Lab.need(Files.isExecutable(Path.of(program)), "Environment Modules, in $ENVIRONMENT_MODULES,");
        return program;
    }

    /** Writes a site with the nodes cpu1 and gpu[1-2], which have a tree of their own too, and returns its file. */
    public static Path site(Path folder) {
        lua(folder, "core/gcc/12.1", "whatis('Description: GNU compilers') family('cc')", opens(folder, "gcc/12"));
        lua(folder, "core/gcc/9.4", "whatis('Description: GNU compilers') family('cc')", opens(folder, "gcc/9"));
        lua(folder, "gcc/12/openmpi/4.1", "whatis('Description: An MPI')", opens(folder, "mpi/12"));
        lua(folder, "gcc/9/openmpi/4.1", "whatis('Description: An MPI')");
        lua(folder, "mpi/12/hdf5/1.14", "whatis('Description: Data files, built with GCC')");
        lua(folder, "core/Python/3.9", "setenv('PYTHON_IS', '3.9')");
        lua(folder, "core/Python/3.11", "setenv('PYTHON_IS', '3.11')");
        lua(folder, "core/Python/.3.12", "");
        lua(folder, "core/numpy/1.26", "whatis('Keywords: arrays')", "prereq('Python/3.9')");
        lua(folder, "core/scipy/1.11", "depends_on('numpy')");
        lua(folder, "core/conda/24", "conflict('Python')");
        lua(folder, "gpu/cuda/12.2", "");
        return write(folder, "site.toml", """
                version = 1
                name = "trees"
                module_paths = ["core"]
                folders = ["SCRATCH"]
                [variables]
                CENTRE = "it's a \\\\ $centre"
                [[nodes]]
                names = "cpu1"
                cpus = 4
                memory = "8G"
                [[nodes]]
                names = "gpu[1-2]"
                cpus = 4
                memory = "8G"
                gpus = 1
                module_paths = ["gpu"]
                [[partitions]]
                name = "all"
                nodes = "cpu1,gpu[1-2]"
                default = true
                [[partitions]]
                name = "cpu"
                nodes = "cpu1"
                [[partitions]]
                name = "gpu"
                nodes = "gpu[1-2]"
                """);
    }

    /** Writes a tree that both module systems can read, and returns its folder. */
    public static String tcl(Path folder) {
        write(folder, "tcl/zlib/1.2", "#%Module\nmodule-whatis {Compresses data}\nsetenv NOTE {it's\ntwo lines}\n");
        write(folder, "tcl/zlib/1.3", "#%Module\nmodule-whatis {Compresses data}\n");
        write(folder, "tcl/zlib/.version", "#%Module\nset ModulesVersion 1.2\n");
        write(folder, "tcl/png/1.6", "#%Module\nprereq zlib\n");
        write(folder, "tcl/zlib-ng/2", "#%Module\nconflict zlib\n");
        return folder + "/tcl";
    }

    public static void lua(Path folder, String name, String... lines) {
        write(folder, name + ".lua", String.join("\n", lines) + "\n");
    }

    public static Path write(Path folder, String name, String text) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String opens(Path folder, String tree) {
        return "prepend_path('MODULEPATH', '" + folder.resolve(tree) + "')";
    }
}

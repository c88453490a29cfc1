package berth.commands;

import berth.Lab;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Puts examples/mpi, and programs built with each MPI, into a lab's folder. */
final class MpiLab {
    /** Open MPI wants to be told twice that root means it. */
    private static final String SETUP = """
            export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
            # brief: an all-reduce's lines without their CPUs, which a rehearsal does not bind.
            brief() { sed -nE 's/^rank ([0-9]+): node ([^,]+), cpus [-0-9,]+, /\\1 \\2 /p; /^world/p'; }
            """;

    private MpiLab() {}

    /** Builds allreduce.mpich, allreduce.openmpi and mishap. Returns the lines that a test's own should start with. */
    static String prepare(Lab lab) {
        lab.needProgram("mpicc.mpich");
        lab.needProgram("mpicc.openmpi");
        for (String name : List.of("allreduce.c", "srun.sh", "mpirun.sh", "tiles.sh")) {
            copy(lab, "examples/mpi/" + name);
        }
        copy(lab, "src/test/c/mpi/mishap.c");
        lab.out("""
                for mpi in mpich openmpi; do mpicc.$mpi -Wall -Wextra -Werror -o allreduce.$mpi allreduce.c; done
                mpicc.mpich -o mishap mishap.c
                """);
        return SETUP;
    }

    /** What {@code brief} prints for a world whose ranks have these nodes and masks. */
    static String world(List<String> ranks) {
        int size = ranks.size();
        return IntStream.range(0, size)
                        .mapToObj(rank -> rank + " " + ranks.get(rank) + "\n")
                        .collect(Collectors.joining())
                + "world of %d: sum %d\n".formatted(size, size * (size + 1) / 2);
    }

    private static void copy(Lab lab, String path) {
        Path file = Lab.PROJECT.resolve(path);
        lab.write(file.getFileName().toString(), Disk.read(file).orElseThrow() + "\n");
    }
}

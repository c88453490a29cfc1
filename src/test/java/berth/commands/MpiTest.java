package berth.commands;

import static berth.commands.MpiLab.world;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.model.Text;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real MPI programs on berth. */
class MpiTest {
    private static List<String> pairs(String first, String second, String third, String fourth) {
        String mask = " CUDA_VISIBLE_DEVICES=";
        return List.of("c7-1" + mask + first, "c7-1" + mask + second, "c7-2" + mask + third, "c7-2" + mask + fourth);
    }

    /** Another job has the first node's GPUs 0 and 1, so a rank that is given the other node's mask shows it. */
    @ParameterizedTest(name = "as an ordinary user: {0}")
    @ValueSource(booleans = {false, true})
    void everyLauncherMakesOneWorldOnTheJobsNodesAndGpus(boolean asUser) {
        try (Lab lab = (asUser ? Lab.onMixed().asUser() : Lab.onMixed()).open()) {
            String setup = MpiLab.prepare(lab);
            lab.write("job.sh", """
                    #!/bin/bash -e
                    srun "$@" ./allreduce.mpich
                    mpirun.mpich "$@" ./allreduce.mpich
                    mpirun.openmpi "$@" ./allreduce.openmpi
                    [ $# != 0 ] || mpirun.mpich -launcher ssh ./allreduce.mpich
                    """);
            String submit = setup + "job -p accel -N2 --ntasks-per-node=2 --gpus-per-node=2 job.sh ";
            lab.out("running $(sbatch --parsable -p accel -w c7-1 --gpus=2 --wrap \"$hold\")");
            assertThat(lab.out(submit + "| brief"))
                    .isEqualTo(world(pairs("2,3", "2,3", "0,1", "0,1")).repeat(4));
            if (asUser) {
                assertThat(lab.out(submit + "berth pin -- | brief"))
                        .isEqualTo(world(pairs("2", "3", "0", "1")).repeat(3));
            }
        }
    }

    @Test
    void onThisMachineRanksStayOnTheirJobsCores() {
        try (Lab lab = Lab.onThisMachine().open()) {
            Lab.need(!lab.out("sinfo -ho %X:%Y").equals("1:1\n"), "a second core");
            String printed = lab.out(MpiLab.prepare(lab) + """
                    running $(sbatch --parsable --mem=10M --wrap "$hold")
                    job --mem=1G --wrap 'awk "/^Cpus_allowed_list/ { print \\$2 }" /proc/self/status
                      mpirun.openmpi ./allreduce.openmpi; mpirun.mpich ./allreduce.mpich; mpirun.openmpi berth pin -- ./allreduce.openmpi'
                    salloc -Q --mem=1G mpirun.openmpi ./allreduce.openmpi
                    """);
            String cpus = printed.lines().findFirst().orElseThrow();
            assertThat(printed.lines().filter(line -> line.startsWith("rank")))
                    .hasSize(4)
                    .allMatch(line -> line.contains(" cpus " + cpus + ", "));
        }
    }

    @Test
    void aFailedRankEndsTheStepWithItsOwnStatus() {
        try (Lab lab = Lab.onMixed().open()) {
            MpiLab.prepare(lab);
            String srun = "srun -p accel -N2 -n3 ";
            assertEnds(lab.run(srun + "./mishap abort"), 7, "c7-2: task 2 called MPI_Abort");
            assertEnds(lab.run(srun + "./mishap crash"), 139, "c7-2: task 2: Segmentation fault");
            assertEnds(
                    lab.run(srun + "sh -c '[ $PMI_RANK != 1 ] || exit 4; exec ./mishap none'"),
                    4,
                    "c7-1: task 1 ended without MPI_Init");

            Lab.Result late = lab.run(srun + "-m cyclic ./mishap late");
            assertThat(late.status()).isEqualTo(3);
            assertThat(late.err()).doesNotContain("ends the step");
            assertThat(late.out().lines())
                    .containsExactlyInAnyOrder(
                            "rank 0 is one of 2 on its node",
                            "rank 1 is one of 1 on its node",
                            "rank 2 is one of 2 on its node");
        }
    }

    @Test
    void aWorldFormsWhileTheServiceIsDead() {
        try (Lab lab = Lab.onBox().open()) {
            assertThat(lab.out(MpiLab.prepare(lab) + """
                    srun -n2 sh -c 'touch up$PMI_RANK; [ $PMI_RANK = 0 ] || until [ -e go ]; do sleep 0.05; done; exec ./allreduce.mpich' >log &
                    await 'test -e up0 -a -e up1'; crash; touch go; wait $!; tail -1 log
                    """)).isEqualTo("world of 2: sum 3\n");
        }
    }

    @Test
    void whatSrunCannotStartGetsALineThatWorks() {
        try (Lab lab = Lab.onMixed().open()) {
            String setup = MpiLab.prepare(lab) + """
                    obey() { sed -n 's/.*run this instead: //p' | sh 2>/dev/null | brief; }
                    """;
            String wrapped = "srun -p accel -N2 -n2 -l sh -c './allreduce.openmpi; true'";
            Lab.Result refused = lab.run(setup + wrapped);
            assertEnds(refused, 1, "needs PMIx");
            assertThat(refused.out()).isEmpty();
            String twoNodes = world(List.of("c7-1 CUDA_VISIBLE_DEVICES=", "c7-2 CUDA_VISIBLE_DEVICES="));
            assertThat(lab.out(setup + wrapped + " 2>&1 | obey")).isEqualTo(twoNodes);
            assertThat(lab.out(setup + """
                    export -f obey brief
                    salloc -Q -p accel -N2 --ntasks-per-node=2 bash -c 'srun -N2 -n2 --ntasks-per-node=1 ./allreduce.openmpi 2>&1 | obey'
                    """)).isEqualTo(twoNodes);
            assertEnds(
                    lab.run("srun env ./allreduce.openmpi"), 1, "mixed.toml -- mpirun -n 1 env ./allreduce.openmpi\n");
            assertEnds(
                    lab.run("srun -p gpu-pvc -n2 -G1 --gpu-bind=tile ./allreduce.openmpi"),
                    1,
                    "gpu-pvc -- mpirun -n 2 berth pin --cell tile -- ./allreduce.openmpi\n");

            Lab.Result alone = lab.run("srun -n2 --mpi=none ./allreduce.mpich");
            assertThat(alone.out()).contains("world of 1");
            assertEnds(alone, 0, "runs as 2 worlds of one rank each");
        }
    }

    @Test
    void theUsualMasterAddressReachesTheFirstNode() {
        try (Lab lab = Lab.onMixed().asUser().open()) {
            lab.needProgram("python3");
            lab.write("meet.py", """
                    import os, pathlib, socket, time
                    address, port = os.environ["MASTER_ADDR"], pathlib.Path("port")
                    if socket.gethostname() == address:
                        server = socket.create_server((address, 0))
                        port.symlink_to(str(server.getsockname()[1]))
                        print(address, "met", server.accept()[0].recv(99).decode())
                    else:
                        while not port.is_symlink():
                            time.sleep(0.05)
                        socket.create_connection((address, int(os.readlink(port)))).send(socket.gethostname().encode())
                    """);
            assertThat(lab.out("""
                    job -p accel -N2 --wrap 'MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -1) srun python3 meet.py'
                    """)).isEqualTo("c7-1 met c7-2\n");
        }
    }

    private static List<String> tiles() {
        return Stream.of("bgi1002", "bgi1008")
                .flatMap(node -> IntStream.range(0, 8).mapToObj(tile -> node + " ZE_AFFINITY_MASK=" + tile))
                .toList();
    }

    /** Intel's library has MPICH's binary interface, so MPICH's header serves. */
    @Test
    @EnabledOnOs(architectures = "amd64", disabledReason = "Intel MPI exists only for x86-64")
    void intelMpiRunsACentresTileScriptAndItsOneWordForm() {
        String intel = System.getenv("INTEL_MPI");
        Lab.need(intel != null, "Intel MPI, in the folder that INTEL_MPI names,");
        try (Lab lab = Lab.onThisMachine().open()) {
            String setup = MpiLab.prepare(lab) + """
                    export BERTH_ON=pvc-tiles I_MPI_ROOT=%s
                    export PATH=$I_MPI_ROOT/bin:$PATH FI_PROVIDER_PATH=$I_MPI_ROOT/lib
                    """.formatted(Text.shellQuoted(intel));
            lab.write("centre.sh", """
                    #!/bin/bash -e
                    unset ZE_AFFINITY_MASK I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS
                    export I_MPI_HYDRA_BOOTSTRAP=ssh FI_PROVIDER=psm3 I_MPI_OFFLOAD=1 I_MPI_OFFLOAD_CELL=tile
                    mpirun allreduce.intel
                    I_MPI_PMI_LIBRARY=/usr/lib64/libpmi2.so srun --mpi=pmi2 -n2 --ntasks-per-node=1 ./allreduce.intel
                    """);
            String centres = lab.out(setup + """
                    cc $(pkg-config --cflags-only-I mpich) -o allreduce.intel allreduce.c -L$I_MPI_ROOT/lib -Wl,-rpath,$I_MPI_ROOT/lib -lmpi
                    job -p gpu-pvc -N2 --gpus-per-node=4 --ntasks-per-node=8 centre.sh
                    """);
            assertThat(centres)
                    .contains(
                            "rank 7: node bgi1002",
                            "rank 8: node bgi1008",
                            "world of 16: sum 136",
                            "world of 2: sum 3",
                            "the ranks get FI_PROVIDER=tcp")
                    .doesNotContain("libpmi2");
            assertThat(lab.out(setup + """
                    job -p gpu-pvc -N2 --gpus-per-node=4 --ntasks-per-node=8 --wrap 'mpirun berth pin --cell tile -- ./allreduce.intel' | brief
                    """)).isEqualTo(world(tiles()));
        }
    }

    private static void assertEnds(Lab.Result result, int status, String complaint) {
        assertThat(result.err()).contains(complaint);
        assertThat(result.status()).as(result.err()).isEqualTo(status);
    }
}

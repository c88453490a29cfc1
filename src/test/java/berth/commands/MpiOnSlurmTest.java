package berth.commands;

import static berth.commands.MpiLab.world;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples under real Slurm, without {@code berth pin} and then with it. */
class MpiOnSlurmTest {
    @RegisterExtension
    final Lab lab = Lab.onSlurm().sharing();

    /** On one node, since between these nodes it would need UCX's TCP, with which it at times never exits. */
    @Test
    void mpichMakesOneWorldUnderSrunAndMpirun() {
        String printed = lab.out(MpiLab.prepare(lab) + """
                export MPICC=mpicc.mpich MPIRUN=mpirun.mpich
                job -p gpu_requeue -w gpu02 -n2 --gpus=2 -t 2 --wrap '
                  for pin in "" "berth pin --"; do bash srun.sh $pin && bash mpirun.sh $pin; done' | brief
                """);
        String gpu = "gpu02 CUDA_VISIBLE_DEVICES=";
        assertThat(printed)
                .isEqualTo(world(List.of(gpu + "0,1", gpu + "0,1")).repeat(2)
                        + world(List.of(gpu + 0, gpu + 1)).repeat(2));
    }

    @Test
    void openMpiMakesOneWorldOnTwoNodes() {
        String printed = lab.out(MpiLab.prepare(lab) + """
                export MPICC=mpicc.openmpi MPIRUN=mpirun.openmpi
                export OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
                job -p gpu-pvc -N2 --ntasks-per-node=2 --gpus-per-node=4 -t 2 --wrap 'bash mpirun.sh && bash mpirun.sh berth pin --' | brief
                """);
        assertThat(printed).isEqualTo(onBothNodes("0,1,2,3", "0,1,2,3") + onBothNodes("0", "1"));
    }

    @Test
    void checkWarnsOfALauncherThatWouldSplitTheWorld() {
        assertThat(lab.out(MpiLab.prepare(lab) + """
                mkdir bin; ln -s "$(type -P mpirun.openmpi)" bin/mpirun
                for line in 'srun ./allreduce.mpich' 'mpirun ./allreduce.mpich' 'mpirun.mpich ./allreduce.openmpi' \\
                    'srun --mpi=pmi2 ./allreduce.mpich; mpirun ./allreduce.openmpi; mpirun.mpich ./allreduce.mpich'; do
                  printf '#!/bin/sh\\n#SBATCH -n2 -t2\\n%s\\n' "$line" >job.sh
                  PATH=$PWD/bin:$PATH berth check job.sh 2>&1 | sed -n 's/^warning.split-world.: //p'
                done
                """)).isEqualTo("""
                this cluster's srun joins no MPI ranks unless it is told how
                this launcher is from Open MPI, and the program uses MPICH or Intel MPI
                this launcher is from MPICH or Intel MPI, and the program uses Open MPI
                """);
    }

    private static String onBothNodes(String... masks) {
        return world(Stream.of("bgi1002", "bgi1008")
                .flatMap(node -> Stream.of(masks).map(mask -> node + " ZE_AFFINITY_MASK=" + mask))
                .toList());
    }
}

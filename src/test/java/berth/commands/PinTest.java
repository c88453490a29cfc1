package berth.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.device.Backend;
import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Device;
import berth.os.Machine;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PinTest {
    private static final String WHERE = """
            cat >where <<'END'
            #!/bin/sh
            echo "${ZE_AFFINITY_MASK-}${CUDA_VISIBLE_DEVICES-} $(sed -n 's/^Cpus_allowed_list:.//p' /proc/self/status) $OMP_NUM_THREADS"
            END
            chmod +x where
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void onPvcTilesRankIGetsTileIAndNoServiceStarts() {
        String shown = lab.out("berth pin --show --on pvc-tiles --cell tile --ranks 8");
        assertThat(shown)
                .startsWith("bgi1001 (simulated): 8 ranks, by tile")
                .contains("I_MPI_OFFLOAD=1", "FI_PROVIDER=psm3");
        String json =
                lab.out("BERTH_ON=pvc-tiles FI_PROVIDER=tcp berth pin --show --json --cell=tile | tr -d ' \\n\"'");
        assertThat(json).contains("version:1", "simulated:true", "name:FI_PROVIDER,value:psm3,current:tcp");
        for (int rank = 0; rank < 8; rank++) {
            assertThat(shown)
                    .containsPattern("\n +%d +%d +%1$d +%d +%d-%d +%3$d +12 +ZE_AFFINITY_MASK=%1$d "
                            .formatted(rank, rank / 2, rank / 4, 12 * rank, 12 * rank + 11));
            assertThat(json)
                    .contains("{rank:%d,device:%d,tile:%1$d,tile_in_device:%d,numa_node:%d,"
                            .formatted(rank, rank / 2, rank % 2, rank / 4));
        }
        assertThat(lab.home()).isEmptyDirectory();
    }

    @Test
    void theProgramIsTheSameProcessWithAllThatItsCallerGaveIt() {
        lab.write("state", """
                printf '%s\\n' "$@" "$ODD" | od -An -tx1
                grep -E '^(Sig(Blk|Ign|Pnd)|ShdPnd|Umask)' /proc/self/status
                ulimit -Sn; pwd; cat - <&7; ls /proc/self/fd | xargs
                [ "$PID" = $$ ] && echo same process
                """);
        String as = """
                (trap '' INT USR1 CHLD PIPE; ulimit -Sn 200; umask 057
                 export ODD=$'\\xff\\n' PID=$BASHPID; exec %s bash state $'\\xfe' '' --show 7<<<kept)
                """;
        assertThat(lab.out(as.formatted("berth pin")))
                .isEqualTo(lab.out(as.formatted("")))
                .contains("kept", "same process");
        assertThat(lab.out("""
                env | grep -v '^_=' | sort >before
                berth pin env | grep -v '^_=' | sort | comm -3 before - | sed 's/=.*//'
                OMP_NUM_THREADS=7 berth pin printenv OMP_NUM_THREADS
                berth pin -- cat /proc/thread-self/children <<<''
                echo input | berth pin cat
                """)).isEqualTo("\tOMP_NUM_THREADS\n7\ninput\n");
    }

    @Test
    void theExitCodeIsTheProgramsOrSaysWhyThereWasNone() {
        Lab.Result result = lab.run("""
                echo 'exit 3' >plain; berth pin ./plain; echo $?
                chmod +x plain; berth pin ./plain; echo $?
                berth pin -- missing; echo $?
                berth pin; echo $?
                berth pin --cell=card true; echo $?
                berth pin --on pvc-tiles true; echo $?
                berth pin --show --on gaudi --node gaudi9; echo $?
                BERTH_SIMULATED_NODE='1 node/n/0/0' berth pin true; echo $?
                """);
        assertThat(result.out().lines()).containsExactly("126", "3", "127", "125", "125", "125", "125", "125");
        assertThat(result.err().lines().filter(line -> line.startsWith("berth: error: ")))
                .hasSize(7);
        assertThat(result.err())
                .contains("cannot run missing", "--cell takes device or tile, not card", "gaudi[01-03]");
    }

    @Test
    void realCoresAndMemoryAreBoundAndNeverBeyondWhatTheRankHad() {
        List<Core> cores = Machine.THIS.allowedCores();
        Lab.need(cores.size() > 1, "a second core");
        lab.needProgram("mpirun.mpich");
        lab.needProgram("mpirun.openmpi");
        int first = cores.getFirst().cpus().getFirst();
        int second = cores.get(1).cpus().getFirst();
        String both =
                WHERE + "taskset -pc %d,%d $$ >/dev/null; export CUDA_VISIBLE_DEVICES=0,1\n".formatted(first, second);
        String apart = "0 %d 1\n1 %d 1\n".formatted(first, second);
        assertThat(lab.out(both + "mpirun.mpich -n 2 berth pin ./where | sort")).isEqualTo(apart);
        assertThat(lab.out(both + "berth pin --shell >wrap; mpirun.mpich -n 2 sh wrap ./where | sort"))
                .isEqualTo(apart);
        assertThat(
                        lab.out(
                                both
                                        + "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none -n 2 berth pin ./where | sort"))
                .isEqualTo(apart);
        assertThat(lab.out(both + """
                export MPI_LOCALRANKID=0 MPI_LOCALNRANKS=2
                taskset -c %d berth pin ./where
                taskset -c %<d sh wrap ./where 2>&1
                CUDA_VISIBLE_DEVICES=1 sh wrap ./where 2>&1 || echo $?
                """.formatted(second)).lines())
                .containsExactly(
                        "0 " + second + " 1",
                        "wrap: local rank 0 was not given CPUs " + first + ", and stays where its launcher put it",
                        "0 " + second + " 1",
                        "wrap: the plan is for CUDA_VISIBLE_DEVICES=0,1, not 1",
                        "125");
        assertThat(lab.out(both + "export LOCAL_RANK=1 LOCAL_WORLD_SIZE=2; berth pin ./where; berth pin --mask ./where")
                        .lines())
                .containsExactly("0,1 " + second + " 1", "1 " + second + " 1");
    }

    @Test
    void memoryIsBoundWhereTheSystemAllowsIt() {
        lab.needProgram("hwloc-bind");
        // Containers forbid it by default, and there the program must simply run.
        boolean allowed =
                lab.run("hwloc-bind --strict --membind node:0 -- true").status() == 0;
        String policy = " sh -c 'head -1 /proc/self/numa_maps 2>/dev/null | cut -d\" \" -f2 | sed s/:.*//'\n";
        String got = lab.out("berth pin" + policy + "berth pin --memory=none" + policy);
        assertThat(got).matches(allowed ? "bind\ndefault\n" : "(default\n)*");
        if (allowed) {
            assertThat(lab.out("hwloc-bind --membind node:0 --mempolicy interleave -- berth pin" + policy))
                    .isEqualTo("interleave\n");
        }
    }

    @Test
    void aRehearsalSetsMasksAndBindsNoCore() {
        String all = CpuLists.format(Machine.THIS.cpusOf("self"));
        Lab.need(!Backend.installed(Machine.THIS.root()).contains(Device.Maker.INTEL), "a machine with no Intel GPU");
        lab.write("job", """
                #!/bin/bash
                #SBATCH --gpus=2 --ntasks=4 --cpus-per-task=6
                berth pin --show | head -1
                srun -l berth pin --cell tile ./where | sort
                srun -l --gpu-bind=single:2 berth pin ./where | sort
                unset ZE_AFFINITY_MASK
                berth pin --shell --cell tile >wrap
                MPI_LOCALRANKID=3 sh wrap ./where
                """);
        String tiles = IntStream.range(0, 4)
                .mapToObj(rank -> rank + ": " + rank + " " + all + " 6\n")
                .collect(joining());
        assertThat(lab.out(WHERE + "export BERTH_ON=pvc-tiles; job job"))
                .isEqualTo("bgi1002 (simulated): 4 ranks, by tile\n" + tiles + tiles + "3 " + all + " 6\n");
    }

    @Test
    void underRealSlurmEachTaskGetsOneOfTheJobsGpus() {
        try (Lab slurm = Lab.onSlurm().sharing().open()) {
            assertThat(slurm.out(WHERE + """
                    job -p gpu -w gpu03 -t 2 --gpus=2 -n 2 --wrap 'echo $CUDA_VISIBLE_DEVICES; srun berth pin ./where | cut -d" " -f1 | sort | paste -sd,'
                    """).lines().distinct())
                    .singleElement()
                    .asString()
                    .matches("\\d,\\d");
            assertThat(slurm.out("env -u BERTH_ON berth pin env")).doesNotContain("BERTH_ON", "BERTH_PIN");
            assertThat(slurm.out("berth pin --show --node gpu03 -n 8"))
                    .startsWith("gpu03: 8 ranks, by device")
                    .contains(
                            "8 ranks on 4 devices: each is shared by 2 ranks.", "in a job's script: berth pin --show");
            assertThat(slurm.out("berth pin --shell --node bgi1002"))
                    .contains("export ZE_AFFINITY_MASK=3 ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE");
        }
    }
}

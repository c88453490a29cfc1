package berth.advice.check.body;

import static berth.advice.check.body.Jobs.job;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Checker;
import berth.advice.check.Draft;
import berth.advice.check.Finding;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What real job scripts do on purpose. Each passes through the whole checker with no finding. */
class IdiomsTest {
    @TempDir
    Path folder;

    @Test
    void oneTaskANodeStartsAWorkerForEachGpu() {
        String nodes = "--nodes=2 --ntasks-per-node=1 --cpus-per-task=16 --gpus-per-node=4";
        passes(nodes, """
                head=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n1)
                srun torchrun --nnodes=2 --nproc_per_node=4 --rdzv_backend=c10d --rdzv_endpoint="$head:29500" fit.py
                """);
        passes(
                nodes,
                "srun accelerate launch --num_machines $SLURM_NNODES --num_processes $((SLURM_NNODES * 4)) fit.py");
        passes("--gpus-per-node=2", "deepspeed --num_gpus \"$SLURM_GPUS_ON_NODE\" fit.py");
    }

    @Test
    void theLauncherIsBuiltAndRunLater() {
        String nodes = "--nodes=2 --gpus-per-node=4";
        passes(nodes, "START=\"srun --label\"\n$START python fit.py");
        passes(nodes, "start=(srun --label\n  torchrun --nnodes 2)\n\"${start[@]}\" fit.py");
        passes(nodes, """
                export LAUNCH="torchrun --nnodes $SLURM_NNODES --node_rank \\$SLURM_PROCID"
                srun bash -c "$LAUNCH fit.py"
                srun bash -c "torchrun --nnodes 2 --nproc_per_node 4 --node_rank \\$SLURM_PROCID fit.py"
                """);
    }

    @Test
    void somethingElseReachesTheOtherNodes() {
        passes("-pcpu --nodes=3", "scontrol show hostnames >logins\nparallel --sshloginfile logins ./fold ::: in/*");
        passes("-pcpu --nodes=3", "spark-submit count.py");
        passes("-pcpu --nodes=3", "orca water.inp >water.out");
        passes("-pcpu --nodes=3", "./run_solver case.cfg");
        passes("-pcpu --nodes=3", "$SOLVER_HOME/bin/solver case.cfg");
    }

    @Test
    void countsAreBelowTheRequest() {
        String tasks = "-pcpu --nodes=2 --ntasks=8";
        passes(tasks, "srun -N1 -n1 ./fold a &\nsrun -N1 -n1 ./fold b &\nwait");
        passes(tasks, "mpirun -N 1 hostname\nmpirun ./heat");
        passes(tasks, "mpirun -np 1 ./ocean : -np 1 ./air");
    }

    @Test
    void eachRankSetsItsMask() {
        String ranks = "--nodes=1 --ntasks-per-node=4 --gpus-per-node=4";
        passes(ranks, """
                cat >pick <<'END'
                #!/bin/bash
                export CUDA_VISIBLE_DEVICES=$SLURM_LOCALID
                exec "$@"
                END
                chmod +x pick
                srun ./pick ./heat
                """);
        passes(ranks, "srun bash -c 'CUDA_VISIBLE_DEVICES=$SLURM_LOCALID ./heat'");
    }

    @Test
    void aWholeNodesGpusAreReorderedOrUnmasked() {
        passes("--gpus-per-node=4", "export CUDA_VISIBLE_DEVICES=3,2,1,0\n./heat");
        passes("--gpus=1", "unset ROCR_VISIBLE_DEVICES\npython fit.py");
    }

    @Test
    void aHereDocumentHasAnotherScriptsDirectives() {
        passes("-pcpu", """
                for seed in 1 2; do
                  sbatch <<END
                #!/bin/bash
                #SBATCH --job-name=seed-$seed
                #SBATCH --gpus=$GPUS
                conda activate fit
                nvidia-smi
                END
                done
                """);
    }

    @Test
    void aCudaModuleIsLoadedWithNoGpuOption() {
        passes("-pcpu", "module load CUDA\nnvcc -O2 heat.cu -o heat\nmake -j4");
        passes("-pwhole", "module load CUDA\nnvidia-smi\npython fit.py --device cuda");
    }

    @Test
    void theSoftwareComesFromSomewhereElse() {
        passes("--gpus=1", "source ~/project/env.sh\npython fit.py");
        passes("--gpus=1", "source ~/miniforge3/etc/profile.d/conda.sh\nconda activate fit\npython fit.py");
        passes("--gpus=1", "apptainer exec --nv fit.sif python fit.py");
    }

    @Test
    void modulesAreLoadedInOtherWays() {
        passes("-pcpu", "module load \"$COMPILER\" ${EXTRA_MODULES}");
        passes("-pcpu", "module use ~/modulefiles\nmodule load my-solver");
        passes("-pcpu", "module restore work");
        passes("-pcpu", "ml GCC");
        passes("-pcpu", "module load no-such-thing || export PATH=$HOME/thing/bin:$PATH");
    }

    @Test
    void theSiteHasOptionsAndVariablesOfItsOwn() {
        passes("--gpus=1", "srun --container-image=fit.sqsh --container-mounts /data:/data python fit.py");
        passes("-pcpu", "cp in.dat \"$SLURM_TMPDIR\"\nexport SLURM_CPU_BIND=cores\nsrun ./heat");
    }

    @Test
    void itAlsoRunsOutsideSlurm() {
        passes(
                "--gpus=2",
                "torchrun --standalone --nnodes=${SLURM_NNODES:-1} --nproc_per_node=${SLURM_GPUS_ON_NODE:-1} fit.py");
    }

    @Test
    void itsArgumentsAreThePayload() {
        passes("--nodes=2 --gpus-per-node=1 --signal=USR1@60", "\"$@\"");
    }

    @Test
    void aTrapWaitsBesideABackgroundStep() {
        passes("--gpus=1 --signal=B:USR1@120", """
                pass_on() { kill -USR1 "$step"; wait "$step"; }
                trap pass_on USR1
                srun python fit.py &
                step=$!
                wait "$step"
                """);
    }

    @Test
    void itSubmitsItselfAgain() {
        passes("--gpus=1", "python fit.py --resume\n[[ -e finished ]] || sbatch \"$0\"");
    }

    @Test
    void outputHasUnusualNames() {
        passes("--output=fit.log --error=fit.log", "./heat");
        passes("--output=fit-%J.out --error=fit-%A.err", "./heat");
    }

    @Test
    void twoThatLookLikeIdiomsAreMistakes() {
        assertThat(check(job("--time=10 --output=logs/%j.out", "mkdir -p logs\n./heat")))
                .singleElement()
                .satisfies(finding -> assertThat(finding.notes()).anyMatch(note -> note.contains("too late")));
        assertThat(check(job("--time=10", "cd \"$(dirname \"$0\")\"")))
                .extracting(Finding::code)
                .containsExactly("spool-folder");
    }

    private void passes(String options, String body) {
        Draft draft = job("--time=10 " + options, body);

        assertThat(draft.subject().body()).as(body).isPresent();
        assertThat(check(draft)).as(body).isEmpty();
    }

    private List<Finding> check(Draft draft) {
        return Checker.check(draft.in(folder).subject());
    }
}

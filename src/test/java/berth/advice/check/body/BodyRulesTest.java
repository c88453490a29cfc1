package berth.advice.check.body;

import static berth.advice.check.body.Jobs.codes;
import static berth.advice.check.body.Jobs.elsewhere;
import static berth.advice.check.body.Jobs.job;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Draft;
import berth.advice.check.Finding;
import berth.advice.shell.Script;
import berth.model.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, "⏎" ends a line. */
class BodyRulesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " ¦ ", quoteCharacter = '§', textBlock = """
            no-gpu-requested ¦ -t5 ¦ nvidia-smi ¦ nvidia-smi ¦ #SBATCH --gres=gpu:1
            no-gpu-requested ¦ -pcpu ¦ srun python train.py --device cuda ¦ python ¦ #SBATCH -pgpu⏎#SBATCH --gres=gpu:1
            no-gpu-requested ¦ -pcpu --exclusive ¦ apptainer exec --nv a.sif python a.py ¦ apptainer ¦ --gres=gpu:1
            no-gpu-requested ¦ -t5 ¦ nvcc add.cu -o add && echo built⏎time ./add ¦ ./add ¦ --gres=gpu:1
            no-gpu-requested ¦ -t5 ¦ python -c 'import torch; torch.ones(1).cuda()' ¦ python ¦ --gres=gpu:1
            no-gpu-requested ¦ -t5 ¦ export CUDA_VISIBLE_DEVICES=0⏎python a.py ¦ CUDA_VISIBLE_DEVICES=0 ¦ --gres=gpu:1
            no-gpu-requested ¦ -t5 ¦ srun --gpus=1 ./a ¦ srun ¦ --gres=gpu:1
            no-launcher ¦ -N2 ¦ source env/bin/activate⏎python train.py | tee log ¦ python ¦ srun python train.py | tee log
            no-launcher ¦ -n8 ¦ module load mpi⏎exec ./heat in.dat ¦ ./heat ¦ exec srun ./heat
            no-launcher ¦ -N2 --gres=gpu:4 ¦ torchrun --nnodes=2 a.py ¦ torchrun ¦ --ntasks-per-node=1 torchrun
            step-too-wide ¦ -N2 ¦ srun -l -N 3 ./a ¦ -N 3 ¦ #SBATCH -N3
            too-many-ranks ¦ -n4 ¦ mpirun -x A --mca btl self -np 8 ./a ¦ -np 8 ¦ -np "$SLURM_NTASKS" ./a
            too-many-ranks ¦ -N2 --ntasks-per-node=2 ¦ N=6⏎srun --ntasks=$N ./a ¦ --ntasks=$N ¦ --ntasks="$SLURM_NTASKS"
            too-many-ranks ¦ -n2 -c4 ¦ srun -n4 -c4 ./a ¦ -n4 ¦ srun -n"$SLURM_NTASKS" -c4
            too-many-ranks ¦ -n1 -c8 ¦ module load OpenMPI⏎mpirun -n 8 ./a ¦ -n 8 ¦ -n "$SLURM_NTASKS"
            worker-count ¦ --gres=gpu:2 ¦ torchrun --standalone --nproc_per_node 4 a.py ¦ --nproc_per_node 4 ¦ --nproc_per_node 2 a.py
            worker-count ¦ -G2 ¦ python -m torch.distributed.run --nproc-per-node=4 $1 ¦ --nproc-per-node=4 ¦ --nproc-per-node=2
            worker-count ¦ --gres=gpu:4 ¦ deepspeed --num_gpus=2 a.py ¦ --num_gpus=2 ¦ --num_gpus=4
            worker-count ¦ -N2 --gres=gpu:4 ¦ srun accelerate launch --multi_gpu --num_processes 4 a.py ¦ --num_processes 4 ¦ --num_processes 8
            worker-count ¦ -N2 --gres=gpu:4 ¦ srun torchrun --nnodes=4 a.py ¦ --nnodes=4 ¦ --nnodes="$SLURM_JOB_NUM_NODES"
            worker-count ¦ -N4 --gres=gpu:4 ¦ srun torchrun --nnodes 2 a.py ¦ --nnodes 2 ¦ --nnodes "$SLURM_JOB_NUM_NODES"
            launcher-per-task ¦ -N2 --ntasks-per-node=2 -c4 --gres=gpu:2 ¦ srun torchrun --nproc_per_node=2 a.py ¦ torchrun ¦ --ntasks-per-node=1⏎#SBATCH -c8
            launcher-per-task ¦ -n2 --gres=gpu:2 ¦ srun bash -c "cd $A; torchrun a.py" ¦ "cd $A; torchrun a.py" ¦ --ntasks-per-node=1 bash -c
            launcher-per-task ¦ -n4 ¦ srun -l mpirun ./a ¦ mpirun ¦ -n4⏎mpirun ./a
            mask-overwritten ¦ -G1 ¦ export CUDA_VISIBLE_DEVICES=0 # first⏎python a.py ¦ CUDA_VISIBLE_DEVICES=0 ¦ -G1⏎python a.py
            mask-overwritten ¦ --gres=gpu:2 ¦ CUDA_VISIBLE_DEVICES=0,1 python a.py ¦ CUDA_VISIBLE_DEVICES=0,1 ¦ gpu:2⏎python a.py
            mask-overwritten ¦ --gres=gpu:2 ¦ CUDA_VISIBLE_DEVICES=1 ./a ¦ CUDA_VISIBLE_DEVICES=1 ¦ =$(echo "$CUDA_VISIBLE_DEVICES" | cut -d, -f2) ./a
            mask-overwritten ¦ -pintel -G1 ¦ export ZE_AFFINITY_MASK=0.0⏎./a ¦ ZE_AFFINITY_MASK=0.0 ¦ -G1⏎./a
            ranks-on-one-gpu ¦ -n4 --gres=gpu:4 ¦ srun ./stencil in.dat ¦ ./stencil ¦ srun berth pin -- ./stencil in.dat
            ranks-on-one-gpu ¦ -N2 --ntasks-per-node=4 --gpus-per-task=1 ¦ mpirun -np $SLURM_NTASKS $HOME/bin/a ¦ $HOME/bin/a ¦ S berth pin -- $HOME
            ranks-on-one-gpu ¦ -pintel -n8 --gres=gpu:4 ¦ mpirun -ppn 8 time ./stencil ¦ ./stencil ¦ 8 berth pin --cell tile -- time ./stencil
            ranks-on-one-gpu ¦ -n4 --gpus-per-task=1 -N1 ¦ srun --gpu-bind=none ./stencil ¦ ./stencil ¦ none berth pin -- ./stencil
            ranks-on-one-gpu ¦ -n4 -G4 ¦ mpirun.mpich ./stencil ¦ ./stencil ¦ mpich berth pin -- ./stencil
            ranks-on-one-gpu ¦ -n4 -G4 ¦ mpirun ./stencil ¦ ./stencil ¦ mpirun berth pin -- ./stencil
            ranks-on-one-gpu ¦ -n2 --gres=gpu:2 ¦ srun python a.py --device cuda:0 ¦ python ¦ srun berth pin -- python
            ranks-on-one-gpu ¦ -n4 --gres=gpu:4 ¦ export CUDA_VISIBLE_DEVICES=0⏎mpirun lmp ¦ lmp ¦ gpu:4⏎mpirun berth pin -- lmp
            pin-outside-launcher ¦ -n4 --gres=gpu:4 ¦ berth pin -- mpirun -np 4 ./a ¦ berth ¦ gpu:4⏎mpirun -np 4 berth pin -- ./a
            pin-outside-launcher ¦ -pintel -n8 --gres=gpu:4 ¦ time berth pin --cell tile nohup srun -l ./a ¦ berth ¦ time nohup srun -l berth pin --cell tile ./a
            intel-mpi-pinning ¦ -pintel -n8 --gres=gpu:4 ¦ export I_MPI_OFFLOAD=1⏎mpirun ./a ¦ mpirun ¦ mpirun berth pin --cell tile -- ./a
            intel-mpi-pinning ¦ -pintel -n4 --gres=gpu:4 ¦ export I_MPI_OFFLOAD_CELL=device⏎mpirun ./a ¦ mpirun ¦ mpirun berth pin -- ./a
            intel-mpi-pinning ¦ -pintel -n8 --gres=gpu:4 ¦ export I_MPI_OFFLOAD_DEVICES=0,2⏎mpirun ./a ¦ mpirun ¦ unset ZE_AFFINITY_MASK⏎unset I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS⏎export I_MPI_HYDRA_BOOTSTRAP=ssh⏎mpirun
            intel-mpi-pinning ¦ -pintel -n8 --gres=gpu:4 ¦ . /opt/setvars.sh; unset ZE_AFFINITY_MASK; I_MPI_OFFLOAD=1 mpirun $A ¦ mpirun ¦ =ssh; I_MPI_OFFLOAD=1 mpirun
            hierarchy-changed ¦ -pintel -G1 ¦ export ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE⏎./a ¦ ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE ¦ #SBATCH --export=ALL,ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE
            numbered-selector ¦ -pintel -G1 ¦ export ONEAPI_DEVICE_SELECTOR=level_zero:2⏎./a ¦ ONEAPI_DEVICE_SELECTOR=level_zero:2 ¦ =level_zero:gpu
            docker-gpus ¦ -G1 ¦ docker run --rm -v $PWD:/w --gpus all image ¦ --gpus all ¦ --gpus "\\"device=$CUDA_VISIBLE_DEVICES\\"" image
            docker-gpus ¦ -pintel -G1 ¦ docker run --gpus all image ¦ --gpus all ¦ run --device /dev/dri --env ZE_AFFINITY_MASK image
            fixed-port ¦ -G1 ¦ export MASTER_PORT=29500⏎torchrun --master_port $MASTER_PORT a.py ¦ MASTER_PORT=29500 ¦ MASTER_PORT=$((20000 + SLURM_JOB_ID % 10000))
            fixed-port ¦ -G1 ¦ torchrun --rdzv_endpoint "$HOST:29500" a.py ¦ --rdzv_endpoint "$HOST:29500" ¦ "$HOST:$((20000 + SLURM_JOB_ID % 10000))"
            conda-not-set-up ¦ -t5 ¦ module purge⏎  conda activate x⏎python a.py ¦ conda activate x ¦ purge⏎  eval "$(conda shell.bash hook)"⏎  conda activate x
            signal-unheard ¦ --signal=USR1@90 ¦ python train.py ¦ --signal=USR1@90 ¦ srun python train.py
            signal-unheard ¦ --signal=USR1@90 ¦ trap 'touch stop' SIGUSR1⏎python train.py &⏎wait ¦ --signal=USR1@90 ¦ --signal=B:USR1@90
            signal-unheard ¦ --signal=B:USR1@90 ¦ trap 'touch stop' USR1⏎srun python train.py ¦ srun ¦ train.py & wait $!
            spool-folder ¦ -t5 ¦ source "$(dirname "$0")/lib.sh" ¦ $(dirname "$0") ¦ source "$SLURM_SUBMIT_DIR/lib.sh"
            spool-folder ¦ -t5 ¦ D="$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)" ¦ $(dirname "${BASH_SOURCE[0]}") ¦ cd "$SLURM_SUBMIT_DIR" &&
            spool-folder ¦ -t5 ¦ cd $(dirname $(readlink -f $0)) ¦ $(dirname $(readlink -f $0)) ¦ cd $SLURM_SUBMIT_DIR
            spool-folder ¦ -t5 ¦ cd ${0%/*} ¦ ${0%/*} ¦ cd $SLURM_SUBMIT_DIR
            """)
    void aMistakeMakesOneFindingThatItsCorrectionCures(
            String code, String options, String body, String marked, String corrected) {
        Draft draft = job(options, lines(body));
        assertThat(codes(draft)).containsExactly(code);
        Finding finding = draft.findings(BodyRules.ALL).getFirst();
        String fixed = draft.fixed(finding);

        assertThat(draft.marked(finding)).isEqualTo(marked);
        assertThat(fixed).contains(lines(corrected));
        assertThat(requireNonNull(finding.fix()).safe()).isFalse();
        assertThat(Script.read(fixed)).isPresent();
        assertThat(codes(Draft.exactly(fixed).on(draft.subject().layout().orElseThrow())))
                .doesNotContain(code);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ¦ ", quoteCharacter = '§', textBlock = """
            -pwhole ¦ nvidia-smi
            --exclusive ¦ python a.py --device cuda
            --gres=gpu:many ¦ nvidia-smi
            -pmissing ¦ nvidia-smi
            -t5 ¦ nvidia-smi || true⏎command -v nvidia-smi && nvidia-smi⏎echo --device cuda
            -t5 ¦ nvcc --version⏎nvcc a.cu -o a⏎deepspeed --help
            -t5 ¦ CUDA_VISIBLE_DEVICES= python a.py --device cpu
            -t5 ¦ python submit_sweep.py --device cuda⏎ssh g1 nvidia-smi
            -t5 ¦ torchrun --nproc_per_node=4 --standalone on_cpus.py
            -t5 ¦ [ -n "$SLURM_JOB_ID" ] || exec sbatch --gpus=1 "$0"⏎nvidia-smi
            -N1 -n8 ¦ OMP_NUM_THREADS=8 ./a
            -n2 ¦ python a.py & python b.py & wait
            -N1 -n2 ¦ ./a 1 &⏎./a 3 &⏎wait
            -N2 ¦ ./a --ranks "$SLURM_NTASKS"
            -N2 ¦ go() { srun "$@"; }⏎go ./a
            -N2 ¦ python prepare.py⏎source steps.sh
            -N2 --gres=gpu:4 ¦ deepspeed --hostfile hosts a.py
            -N1 -n4 --gres=gpu:4 ¦ torchrun --nproc_per_node=4 a.py
            -N2 ¦ if [ "$BIG" ]; then srun -N4 ./a; fi
            -N2 ¦ unset SLURM_JOB_ID SLURM_JOBID⏎srun -N4 ./a
            -N2 ¦ unset ${!SLURM@}⏎srun -N4 ./a
            -N2 ¦ srun ./a -N 4 -n 64
            -n8 ¦ srun -N4 ./a
            -n1 -c8 ¦ srun -n8 -c1 ./a⏎mpirun -np 8 ./a
            -n2 ¦ srun -O -n8 ./a⏎srun -n8 $MORE ./a
            -n2 ¦ mpirun --oversubscribe -np 8 ./a
            -N2 -pwhole ¦ srun -n64 ./a
            -pintel --gres=gpu:2 ¦ torchrun --nproc_per_node=4 a.py
            --gres=gpu:4 ¦ torchrun --nproc_per_node=2 a.py &⏎torchrun --nproc_per_node=2 b.py
            --gres=gpu:2 ¦ torchrun --nproc_per_node=2 a.py --nnodes 8 --master_port 1234
            -N2 --ntasks-per-node=4 --gpus-per-task=1 ¦ srun torchrun --nnodes=8 --nproc_per_node=1 a.py
            -N2 --ntasks-per-node=4 --gres=gpu:4 ¦ srun -N2 -n2 torchrun --nnodes=2 --nproc_per_node=4 a.py
            -G1 ¦ if [ -z "$SLURM_JOB_ID" ]; then export CUDA_VISIBLE_DEVICES=0; fi⏎./a
            -G1 ¦ export CUDA_VISIBLE_DEVICES=${CUDA_VISIBLE_DEVICES:-0} HIP_VISIBLE_DEVICES=0 ZE_AFFINITY_MASK=0⏎./a
            -G1 ¦ export CUDA_VISIBLE_DEVICES=0⏎srun ./a
            -n4 --gres=gpu:4 ¦ srun python train.py⏎srun gmx_mpi mdrun⏎mpirun ./lmp -in a⏎srun ./stencil --ngpus 4⏎srun hostname
            -n4 --gres=gpu:4 ¦ srun ./select.sh ./stencil⏎srun -n1 ./stencil⏎mpirun -np 1 ./stencil⏎srun --gpus-per-task=1 ./stencil⏎srun $FLAGS ./stencil
            -n4 --gres=gpu:4 ¦ srun bash -c 'CUDA_VISIBLE_DEVICES=$SLURM_LOCALID ./stencil'
            -n4 --gres=gpu:4 ¦ srun berth pin --no-mask -- ./stencil
            -n4 --gres=gpu:4 ¦ berth pin --no-mask -- mpirun ./stencil
            --gres=gpu:4 ¦ torchrun --no-python --nproc_per_node=4 berth pin -- python a.py
            -N2 --ntasks-per-node=4 --gres=gpu:4 ¦ srun berth pin -- torchrun --nnodes=8 --nproc_per_node=1 a.py
            -n4 --gres=gpu:4 --gpu-bind=closest ¦ srun ./stencil
            -N1 -n4 --gpus-per-task=1 ¦ srun ./stencil
            -N4 -n4 --gres=gpu:4 ¦ srun ./stencil
            -n4 --gres=gpu:1 ¦ srun ./stencil
            -n4 -pwhole ¦ srun ./stencil
            -n4 --gres=gpu:4 --gpu-bind=tile ¦ srun ./stencil
            -pintel -n8 --gres=gpu:4 ¦ mpirun application
            -pintel -n8 --gres=gpu:4 ¦ export I_MPI_OFFLOAD=1⏎mpirun berth pin --cell tile -- ./stencil
            -pintel -n8 --gres=gpu:4 ¦ export I_MPI_OFFLOAD=1 I_MPI_OFFLOAD_PIN=0⏎mpirun ./a
            -pintel -n8 --gres=gpu:4 ¦ source site.sh⏎export I_MPI_OFFLOAD=1⏎mpirun ./a
            -pintel -G1 ¦ export ZE_FLAT_DEVICE_HIERARCHY=FLAT ONEAPI_DEVICE_SELECTOR=level_zero:gpu⏎./a
            -pintel -G1 ¦ export ONEAPI_DEVICE_SELECTOR=level_zero:0,1⏎./a
            -G1 ¦ export ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE⏎./a
            -G1 ¦ docker run image train --gpus all
            --gres=gpu:4 ¦ export MASTER_PORT=29500⏎python a.py
            -G1 ¦ MASTER_PORT=29500⏎while busy $MASTER_PORT; do MASTER_PORT=$((MASTER_PORT + 1)); done
            -t5 ¦ source ~/.bashrc⏎conda activate x
            -t5 ¦ module load Miniforge3⏎conda activate x
            -t5 ¦ conda activate x || source activate x
            --signal=USR1@90 ¦ srun python a.py
            --signal=B:USR1@90 ¦ exec python a.py
            -t5 ¦ cd "${SLURM_SUBMIT_DIR:-$(dirname "$0")}"
            -t5 ¦ D=$(dirname "$0")⏎[ -n "$SLURM_JOB_ID" ] && D=$SLURM_SUBMIT_DIR
            -t5 ¦ cd "$(dirname "$1")"; echo '$(dirname "$0")'
            -N2 ¦ nvidia-smi⏎conda activate x⏎echo "never closed
            """)
    void whatIsRightOrCannotBeKnownMakesNone(String options, String body) {
        assertThat(codes(job(options, lines(body)))).isEmpty();
    }

    @Test
    void withNoLayoutOnlyTheRequestCounts() {
        assertThat(codes(elsewhere("-t5", "nvidia-smi"))).isEmpty();
        assertThat(codes(elsewhere("-G1", "export MASTER_PORT=29500 CUDA_VISIBLE_DEVICES=0\n./a")))
                .isEmpty();
        assertThat(codes(elsewhere("-G1", "CUDA_VISIBLE_DEVICES=3 ./a"))).containsExactly("mask-overwritten");
        assertThat(codes(elsewhere("--gres=gpu:4", "torchrun --nproc_per_node=8 a.py")))
                .containsExactly("worker-count");
        assertThat(codes(elsewhere("--gres=gpu:pvc:4", "torchrun --nproc_per_node=8 a.py")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ¦ ", quoteCharacter = '§', textBlock = """
            true ¦ ./a ¦ ELF libcudart.so.12 cudaMalloc MPI_Init
            false ¦ ./a ¦ ELF libcudart.so.12 cudaSetDevice MPI_Init
            false ¦ ./a ¦ ELF libamdhip64.so OMPI_COMM_WORLD_LOCAL_RANK
            false ¦ ./a ¦ ELF libm.so.6 MPI_Init
            false ¦ ./a ¦ #!/bin/sh⏎module load cuda⏎exec b
            true ¦ python -u a ¦ import torch⏎model = Net().to("cuda")
            false ¦ python a ¦ import torch⏎torch.cuda.set_device(int(os.environ["SLURM_LOCALID"]))⏎Net().cuda()
            true ¦ python a ¦ import torch⏎torch.cuda.set_device(0)
            false ¦ python a ¦ import lightning⏎torch.ones(1, device="cuda")
            false ¦ python a ¦ from solver import main⏎main()
            """)
    void aProgramThatCanBeReadIsJudgedByWhatItNames(boolean found, String command, String content, @TempDir Path folder)
            throws IOException {
        Files.writeString(folder.resolve("a"), lines(content));

        assertThat(codes(job("-n4 --gres=gpu:4", "srun " + command).in(folder)))
                .isEqualTo(found ? List.of("ranks-on-one-gpu") : List.of());
    }

    @Test
    void aRealSlurmIsGivenBerthPinInPlaceOfTheTileBinding() {
        Draft header = elsewhere("-n8 --gres=gpu:4 --gpu-bind=verbose,tile", "srun ./a\nsrun --gpu-bind=closest ./b");
        Draft step = elsewhere("-n8 --gres=gpu:4", "srun --gpu-bind tile ./a");

        assertThat(header.fixed(header.only(new TileBinding())))
                .endsWith("gpu:4\nsrun berth pin --cell tile -- ./a\nsrun --gpu-bind=closest ./b\n");
        assertThat(step.fixed(step.only(new TileBinding())))
                .endsWith("srun --gpu-bind none berth pin --cell tile -- ./a\n");
        assertThat(step.only(new TileBinding()).isError()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"berth pin -- torchrun --nproc_per_node=4 a.py", "bash -c 'berth pin -- mpirun ./a'"})
    void aPinThatCannotSimplyBeMovedHasOnlyAdvice(String body) {
        assertThat(job("-n4 --gres=gpu:4", body).only(new PinOutsideLauncher()).fix())
                .isNull();
    }

    @Test
    void aStepThatIsSureToBeRefusedIsAnError() {
        assertThat(job("-N2", "srun -N3 ./a").only(new StepTooWide()).isError()).isTrue();
        assertThat(job("-t5", "srun -N3 ./a").only(new StepTooWide()).isError()).isFalse();
        assertThat(job("-N2", "((SLURM_NNODES > 2)) || exit\nsrun -N3 ./a")
                        .only(new StepTooWide())
                        .isError())
                .isFalse();
        assertThat(codes(job("-N2", "srun -N3 ./a").options("--nodes=3"))).isEmpty();
    }

    @Test
    void condaMayComeFromTheCallerOrALoginShell() {
        String body = "conda activate x";

        assertThat(codes(Draft.exactly("#!/bin/bash -l\n" + body))).isEmpty();
        assertThat(codes(Draft.of(body).variable("BASH_FUNC_conda%%", "() { :; }")))
                .isEmpty();
        assertThat(codes(Draft.of(body).variable("BASH_ENV", "/home/ada/.bashrc")))
                .isEmpty();
        assertThat(codes(Draft.of(body).variable("BASH_ENV", "/usr/share/lmod/lmod/init/bash")))
                .hasSize(1);
    }

    @Test
    void theHookIsSafeToAddWhereCondaIsKnownToBeThere() {
        Finding finding = Draft.of("conda activate x")
                .variable("CONDA_EXE", "/opt/conda/bin/conda")
                .only(new CondaNotSetUp());

        assertThat(requireNonNull(finding.fix()).safe()).isTrue();
    }

    @Test
    void theHierarchyIsComparedWithTheSubmitters() {
        assertThat(codes(job("-pintel -G1", "ZE_FLAT_DEVICE_HIERARCHY=FLAT ./a")
                        .variable("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE")))
                .containsExactly("hierarchy-changed");
    }

    @Property(seed = "1", tries = 1500)
    void anyCommandsGetFindingsInsideTheScript(@ForAll("commands") String body) {
        Draft draft = job("-N2 --ntasks-per-node=2 --gres=gpu:2 --signal=USR1", body);

        for (Finding finding : draft.findings(BodyRules.ALL)) {
            assertThat(draft.marked(finding)).isNotEmpty();
            if (finding.fix() != null) {
                assertThat(Script.read(draft.fixed(finding))).as(body).isPresent();
            }
        }
    }

    @Provide
    Arbitrary<String> commands() {
        String words =
                "srun mpirun torchrun accelerate launch python -m docker run exec env timeout bash -c conda activate ./a berth pin"
                        + " - -- -n -N9 -np --gpus all --nnodes= --nproc_per_node 9 99999999999 $A \"\" 'torchrun' export"
                        + " CUDA_VISIBLE_DEVICES=1 MASTER_PORT=1234 ${0%/*} ; | && \n";
        return Arbitraries.of(Text.split(words, ' ')).list().ofMaxSize(8).map(list -> String.join(" ", list));
    }

    private static String lines(String text) {
        return text.replace('⏎', '\n');
    }
}

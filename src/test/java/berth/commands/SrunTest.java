package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SrunTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aloneItIsAJobWithTheCallersStreams() {
        assertThat(
                        lab.run(
                                "echo in | srun --gres=gpu:2 sh -c 'cat; echo $SLURM_STEP_ID $SLURM_STEP_GPUS $SLURM_NTASKS; exit 4'"))
                .satisfies(result -> {
                    assertThat(result.out()).isEqualTo("in\n0 0,1 1\n");
                    assertThat(result.err()).endsWith("srun: error: box: task 0: Exited with exit code 4\n");
                    assertThat(result.status()).isEqualTo(4);
                });
        assertThat(lab.run("srun -n3 sh -c 'kill -9 $$'").err()).contains("Killed");
        assertThat(lab.run("srun -O -n4097 true").err()).contains("a step may have 4096 at most");
        assertThat(lab.run("srun -n2 --gpus=1 --gpu-bind=map_gpu:0,3 true").err())
                .contains("names none of the step's 1 GPU on box for task 1");
    }

    @Test
    void stepsShareTheJobsGpusAndWaitForThem() {
        assertThat(lab.out("""
                sbatch -Q -n 3 --gpus=2 --mem=1G -o log --wrap '
                  for i in 1 2 3; do srun -n1 --exact --gres=gpu:1 sh -c "echo gpu \\$SLURM_STEP_GPUS; until [ -e go ]; do sleep 0.05; done" & done
                  wait; srun -n1 --gres=gpu:3 true'
                await 'grep "temporarily disabled" log && [[ $(grep -c ^gpu log) == 2 ]]'
                grep ^gpu log | sort; touch go; ended 1; grep -c ^gpu log; grep -c 'the job has 3 tasks on 1 node' log
                """)).isEqualTo("gpu 0\ngpu 1\n3\n1\n");
    }

    @Test
    void aStepInheritsTheCpusOfEachTaskWhereTheyFitAndALauncherGetsEverything() {
        assertThat(lab.out("""
                printf '#!/bin/sh\\necho $SLURM_CPUS_ON_NODE $CUDA_VISIBLE_DEVICES\\n' | tee show >orted; chmod +x show orted
                salloc -Q -n2 -c4 --gpus-per-task=2 sh -c '
                  srun -n1 ./show; srun -n8 --gres=none true; srun -N1 -n1 ./orted; srun -n1 --external-launcher ./show'
                """)).isEqualTo("4 0,1\n8 0,1,2,3\n8 0,1,2,3\n");
    }

    @Test
    void stepsShareTheShardsOfTheirJobsGpu() {
        assertThat(lab.out("""
                echo 'shards_per_gpu = 4' >>$BERTH_ON
                show='echo $CUDA_VISIBLE_DEVICES $SLURM_SHARDS_ON_NODE'; export show
                salloc -Q --no-shell --gpus=1
                salloc -Q -n2 --gres=shard:3 bash -c '
                  srun -n1 sh -c "$show"
                  srun -n1 --exact --gres=shard:2 sh -c "$show; touch up; until [ -e go ]; do sleep 0.05; done" &
                  until [ -e up ]; do sleep 0.05; done
                  srun -n1 --exact --gres=shard:2 -I true 2>&1 | grep -c busy
                  srun -n1 --exact --gres=shard:1 sh -c "$show; touch go"; wait'
                """)).isEqualTo("1 3\n1 2\n1\n1 1\n");
    }

    @Test
    void eachVendorHasItsOwnMaskAndNoOther() {
        assertThat(lab.out("""
                for vendor in nvidia intel amd gaudi; do
                  printf '[[nodes]]\\nnames = "%s"\\ncpus = 2\\nmemory = "4G"\\ngpus = 2\\ngpu_vendor = "%s"\\n' $vendor $vendor
                done >>$BERTH_ON
                export CUDA_VISIBLE_DEVICES=7 ZE_AFFINITY_MASK=7 ROCR_VISIBLE_DEVICES=7 HIP_VISIBLE_DEVICES=7 HLS_MODULE_ID=7
                srun -w nvidia,intel,amd,gaudi --ntasks-per-node=2 --gpus-per-task=1 \\
                  sh -c 'echo $(hostname) $(env | grep -E "_(VISIBLE_DEVICES|MASK|MODULES|MODULE_ID|HIERARCHY)=." | sort)' | sort
                """)).isEqualTo("""
                amd HIP_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=0
                amd HIP_VISIBLE_DEVICES=0 ROCR_VISIBLE_DEVICES=1
                gaudi HABANA_VISIBLE_MODULES=0 HLS_MODULE_ID=0
                gaudi HABANA_VISIBLE_MODULES=1 HLS_MODULE_ID=1
                intel ZE_AFFINITY_MASK=0 ZE_FLAT_DEVICE_HIERARCHY=FLAT
                intel ZE_AFFINITY_MASK=1 ZE_FLAT_DEVICE_HIERARCHY=FLAT
                nvidia CUDA_VISIBLE_DEVICES=0
                nvidia CUDA_VISIBLE_DEVICES=1
                """);
    }

    @Test
    void streamsCarryAnyBytesAndOnlyReadersSetThePace() {
        assertThat(lab.out("""
                head -c 3000000 /dev/urandom >data
                srun cat <data | cmp - data
                srun -u cat <data | cmp - data
                cat data | srun -n3 sh -c '[ $SLURM_PROCID = 1 ] && cmp - data && touch go; until [ -e go ]; do sleep 0.05; done'
                echo a >in0; echo b >in1; srun -n2 -l -i in%t cat | sort
                srun yes 2>said | head -1; cat said
                srun -o /dev/full echo lost 2>&1
                (ulimit -Sn 100; srun -O -n200 -l sh -c 'ulimit -Sn' | cut -c6- | uniq -c)
                """)).isEqualTo("""
                0: a
                1: b
                y
                srun: error: box: task 0: Broken pipe
                srun: error: cannot write to /dev/full: No space left on device
                    200 100
                """);
    }

    @Test
    void aReaderThatHasStoppedDoesNotKeepTheStepAlive() {
        assertThat(lab.out("""
                mkfifo stuck; exec 3<>stuck
                srun sh -c 'head -c 100000 /dev/zero; echo $$ >pid; exec yes' >stuck 2>/dev/null &
                await 'test -s pid'; kill $!; ended 1; gone $(cat pid); wait $! || echo $?
                """)).isEqualTo("143\n");
    }

    @Test
    void aFailureIsToldAtOnceOrElseWhenThereIsAServiceAgain() {
        assertThat(lab.out("""
                srun -n3 sh -c 'echo $$ >pid$SLURM_PROCID; until [ -e go$SLURM_PROCID ]; do sleep 0.05; done; echo out; exit $((SLURM_PROCID + 1))' >out 2>said &
                await 'test -s pid0 -a -s pid1 -a -s pid2'; touch go0; await 'grep "task 0" said'
                crash; touch go1; await '[[ $(wc -l <out) == 2 ]]'; await "gone $(cat pid1)"; touch go2
                wait $! || echo $?; cat said; state 1
                """)).isEqualTo("""
                3
                srun: error: box: task 0: Exited with exit code 1
                srun: error: box: task 1: Exited with exit code 2
                srun: error: box: task 2: Exited with exit code 3
                FAILED
                """);
    }

    @Test
    void itsJobEndsWithItWhetherRunningOrWaiting() {
        assertThat(lab.out("""
                srun --gpus=4 sh -c "$hold" & running=$!
                await 'test -e pid.1'
                srun --gpus=1 true 2>said & waiting=$!
                await 'grep "job 2 queued and waiting for resources" said'
                kill -9 $waiting; ended 2; kill -9 $running; ended 1
                gone $(cat pid.1); sacct -nXP -o State | cut -c1-9
                """)).isEqualTo("CANCELLED\nCANCELLED\n");
    }

    @Test
    void sallocKeepsItsPlaceAndRunsItsCommandOnceThroughCrashes() {
        assertThat(lab.out("""
                salloc -H sh -c "echo ran >>runs; srun sh -c '$hold'; exit 7" 2>said &
                await 'grep waiting said'; crash; scontrol release 1
                await 'test -s pid.1'; crash; touch go; wait $! || echo $?
                cat runs; grep -v held said; sacct -nP -o JobID,State,ExitCode
                """)).isEqualTo("""
                7
                ran
                salloc: Pending job allocation 1
                salloc: job 1 queued and waiting for resources
                salloc: job 1 has been allocated resources
                salloc: Granted job allocation 1
                salloc: Relinquishing job allocation 1
                1|FAILED|7:0
                1.0|COMPLETED|0:0
                """);
    }

    @Test
    void onThisMachineEachTaskHasItsOwnCpus() {
        try (var real = Lab.onThisMachine().open()) {
            Lab.need(Integer.parseInt(real.out("sinfo -ho %c").strip()) >= 2, "a second CPU");
            assertThat(real.out("""
                    cpus='grep Cpus_allowed_list /proc/self/status'
                    srun -n2 -c1 --mem=10M $cpus | sort -u | wc -l
                    srun -n2 -c1 --mem=10M --cpu-bind=none $cpus | sort -u | wc -l
                    srun --mem=10M --cpu-bind=map_cpu:9999 true 2>&1 | grep -c 'outside of job step allocation'
                    """)).isEqualTo("2\n1\n1\n");
        }
    }
}

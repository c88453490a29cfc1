package berth.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Two sockets of four cores, whose threads are numbered side by side. GPUs 0 and 1 are on the first. */
class BindingTest {
    private static final String ON_THE_SITE = """
            export BERTH_ON=$PROJECT/src/test/resources/berth/schedule/threads.toml
            masks() { srun --cpu-bind=verbose${RULE:+,$RULE} "$@" true 2>&1 | grep -o 'task .*' | sort -k2n | grep -o '0x\\w*' | xargs; }
            gpus() { srun -l "$@" sh -c 'echo $ZE_AFFINITY_MASK' | sort -n | sed 's/.*: //' | xargs; }
            export -f masks gpus
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aVerboseDistributionOrHintReportsTheCpus() {
        String same = """
                shown() { srun -Q -w n0 --exclusive -n4 -c2 "$@" true 2>&1 | sed 's/\\[[0-9]*]//' | sort; }
                shown -m verbose,block:block --hint=verbose,nomultithread | tee lines |
                  diff - <(shown -m block:block --hint=nomultithread --cpu-bind=verbose)
                grep -c mask lines
                sbatch -m verbose,block --wrap true 2>&1 | grep -c 'Invalid --distribution'
                """;
        assertThat(lab.out(ON_THE_SITE + same)).isEqualTo("4\n1\n");
    }

    /** The statuses are those of Slurm 22.05. */
    @Test
    void helpAsAValueListsTheValuesAndRunsNothing() {
        assertThat(lab.out("""
                for option in --cpu-bind=help --cpu-bind=verbose,HELP --mem-bind=help --hint=help --gres=help; do
                  srun $option touch ran >values 2>errors && status=0 || status=$?
                  echo $status $(grep -ow -m1 'mask_cpu\\|mask_mem\\|nomultithread\\|shard' values) $(cat errors)
                done
                test ! -e ran
                """)).isEqualTo("1 mask_cpu\n1 mask_cpu\n255 mask_mem\n1 nomultithread\n0 shard\n");
    }

    /** Slurm 22.05 with task/affinity gives these masks on a node of this shape. */
    @Test
    void cpusAreDealtAsOnSlurm() {
        expect("--exclusive", """
                RULE=threads masks -n4                                => 0x1 0x100 0x2 0x200
                RULE=cores masks -n4                                  => 0x3 0x300 0xc 0xc00
                RULE=cores masks -n12                                 => 0x3 0x300 0xc 0xc00 0x30 0x3000 0xc0 0xc000 0x3 0x300 0xc 0xc00
                RULE=sockets masks -n4                                => 0xff 0xff00 0xff 0xff00
                masks -n3                                             => 0xffff 0xffff 0xffff
                masks -n2                                             => 0xff 0xff00
                masks -n8                                             => 0x3 0x300 0xc 0xc00 0x30 0x3000 0xc0 0xc000
                masks -n2 -c2                                         => 0x3 0x300
                RULE=threads masks -n4 -m block:block                 => 0x1 0x2 0x4 0x8
                RULE=cores masks -n4 -m block:block                   => 0x3 0xc 0x30 0xc0
                RULE=threads masks -n4 -c2 --whole -m block:fcyclic   => 0x101 0x202 0x404 0x808
                RULE=threads masks -n3 -c3 --whole                    => 0x7 0x700 0x38
                RULE=cores masks -n3 -c3 --whole                      => 0xf 0xf00 0xf0
                masks -n4 --hint=nomultithread                        => 0x1 0x100 0x4 0x400
                masks -n4 -c2 --hint=nomultithread                    => 0x5 0x500 0x50 0x5000
                masks -n4 -c2 --hint=compute_bound                    => 0xf 0xf00 0xf0 0xf000
                masks -n4 --hint=memory_bound                         => 0x3 0x300 0xc 0xc00
                masks -n4 --hint=multithread                          => 0x1 0x100 0x2 0x200
                masks -n4 --ntasks-per-core=1                         => 0x3 0x300 0xc 0xc00
                RULE=cores masks -n4 --threads-per-core=1             => 0x3 0x300 0xc 0xc00
                srun -n12 --hint=nomultithread true 2>&1 | grep -o 'More processors' => More processors
                """);
    }

    @Test
    void listsDomainsAndTheOrderOfCoresAreFollowed() {
        expect("--exclusive", """
                RULE=ldoms masks -n2                                  => 0xff 0xff00
                RULE=rank masks -n3                                   => 0x1 0x2 0x4
                RULE=rank_ldom masks -n3                              => 0xff 0xff00 0xff
                RULE='map_cpu:9*2,0x3' masks -n4                      => 0x200 0x200 0x8 0x200
                RULE=mask_cpu:0xf0,3 masks -n2                        => 0xf0 0x3
                RULE=map_ldom:1,0 masks -n2 --hint=nomultithread      => 0x5500 0x55
                RULE=mask_ldom:3,2 masks -n2                          => 0xffff 0xff00
                RULE=threads masks -n5 -m block:block:cyclic          => 0x1 0x4 0x10 0x40 0x2
                RULE=threads masks -n2 -c2 -m block:block:fcyclic     => 0x5 0x50
                srun -n1 -c2 --cpu-bind=v,map_ldom:1 true 2>&1 | grep -o 'CPUs are.*'  => CPUs are: 0x3.
                srun --mem-bind=v,map_mem:2 true 2>&1 | grep -o 'NUMA node 2 does not exist' => NUMA node 2 does not exist
                """);
    }

    @Test
    void tasksAndTheirGpusAreNearEachOther() {
        expect("--exclusive --gres=gpu:4", """
                gpus -n8 --gpu-bind=tile                              => 0 1 2 3 4 5 6 7
                masks -n8 --gpu-bind=tile                             => 0x3 0xc 0x30 0xc0 0x300 0xc00 0x3000 0xc000
                ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE gpus -n2 -G1 --gpu-bind=tile => 0.0 0.1
                gpus -n4 --gpu-bind=closest                           => 0,1,2,3 0,1,2,3 4,5,6,7 4,5,6,7
                gpus -n2 -c1 --gpu-bind=closest                       => 0,1,2,3 4,5,6,7
                gpus -n2 --gpu-bind=closest --cpu-bind=v,map_cpu:15,0 2>/dev/null => 4,5,6,7 0,1,2,3
                gpus -n4 --gpu-bind=single:1 -m block:cyclic          => 0,1 4,5 2,3 6,7
                gpus -n4 --gpu-bind=single:1 -m block:block           => 0,1 2,3 4,5 6,7
                gpus -n8 berth pin --cell tile --                     => 0 1 2 3 4 5 6 7
                gpus -n4 -c4 -m block:cyclic berth pin --             => 0,1 4,5 2,3 6,7
                masks -n2 --gpu-bind=map_gpu:3,0                      => 0xff00 0xff
                masks -n4 -c2 --gpus-per-task=1                       => 0x3 0xc 0x300 0xc00
                masks -n4 -c4                                         => 0xf 0xf0 0xf00 0xf000
                masks -n1 --exact -G3 --cpus-per-gpu=1                => 0x7
                srun -n2 -m block:block --gpu-bind=closest true 2>&1 | grep -o 'hides GPU 2,3' => hides GPU 2,3
                """);
    }

    @Test
    void aStepTakesTheCpusNearTheGpusThatAreLeft() {
        expect("--exclusive --gres=gpu:4", """
                srun -n1 -c1 -G2 sh -c 'touch began; exec sleep 100' 2>/dev/null & until [ -e began ]; do sleep 0.05; done; echo =>
                masks -n1 -c2 -G1; kill $!                            => 0x300
                """);
    }

    @Test
    void aScriptsDirectivesAndVariablesReachItsStepsAndTheReportsSayThatTheyAreSimulated() {
        lab.write("job.sh", """
                #!/bin/bash
                #SBATCH -n2 -c2 --gpus=1 --hint=nomultithread --gpu-bind=verbose,tile --mem-bind=verbose,local
                srun -l sh -c 'echo $$ $SLURM_MEM_BIND_TYPE; grep Cpus_allowed_list /proc/self/status >>allowed' 2>&1 | sort >out
                srun --cpu-bind=cores --mem-bind=none --gpu-bind=none true 2>warned
                """);
        lab.out(ON_THE_SITE + "SLURM_CPU_BIND=verbose sbatch --wait job.sh");

        assertThat(lab.out("sed -n 's/^1: //p' out")).matches("""
                (\\d+) local
                cpu-bind=MASK - n0, task  1  1 \\[\\1]: mask 0x50 \\(simulated, not set\\)
                gpu-bind: usable_gres=0x1; bit_alloc=0x1; local_inx=0; global_list=0; local_list=0; tile=1 \\(simulated\\)
                mem-bind=LOC - n0, task  1  1 \\[\\1]: mask 0x1 \\(simulated, not set\\)
                """);
        assertThat(lab.out("sort -u allowed")).isEqualTo(lab.out("grep Cpus_allowed_list /proc/self/status"));
        assertThat(lab.out("cat warned"))
                .contains("--cpu-bind is only planned here")
                .hasLineCount(1);
    }

    @Test
    void onThisMachineCpusAndMemoryAreReallyBound() {
        try (var real = Lab.onThisMachine().open()) {
            Lab.need(real.run("test -e /proc/self/numa_maps").status() == 0, "a kernel with NUMA");
            assertThat(real.out("""
                    policy() { srun --mem=10M "$@" awk '{ print $2; exit }' /proc/self/numa_maps; }
                    policy --mem-bind=local
                    policy --mem-bind=prefer,local
                    policy --mem-bind=none
                    srun --mem=10M --cpu-bind=v,threads sh -c 'echo $$ $(nproc) >&2' 2>&1
                    """)).matches("""
                    bind:\\d+
                    prefer:\\d+
                    default
                    cpu-bind=MASK - \\S+, task  0  0 \\[(\\d+)]: mask 0x[1248]0* set
                    \\1 1
                    """);
        }
    }

    /** Each line is a command, and after an arrow what it prints. All run in one job. */
    private void expect(String job, String table) {
        List<List<String>> rows = table.lines()
                .map(line -> Stream.of(line.split("=>", -1)).map(String::strip).toList())
                .toList();
        lab.write("steps", rows.stream().map(List::getFirst).collect(joining("\n", "", "\n")));

        assertThat(lab.out(ON_THE_SITE + "salloc -Q " + job + " bash steps").lines())
                .containsExactlyElementsOf(rows.stream().map(List::getLast).toList());
    }
}

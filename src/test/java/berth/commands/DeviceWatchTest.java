package berth.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the service makes of devices that fail, come, go, or are used by others. */
class DeviceWatchTest {
    /** {@code states} prints a line such as "free faulty". */
    private static final String HELPERS = """
            g=$BERTH_HOME/gpus
            put() { echo "$2" >$g/draft; mv $g/draft "$g/$1"; }
            field() { grep -oP "\\"$1\\" *: *\\K(\\"[^\\"]*|\\w+)" | tr -d '"' | paste -sd ' '; }
            states() { berth device list --json | field state; }
            becomes() { await "[[ \\$(states) == '$1' ]]"; }
            probes() { cat /proc/$1/task/*/children 2>/dev/null | xargs -rn1 | while read -r pid; do
              if grep -qsa "ProbeMain.$2" /proc/$pid/task/*/cmdline; then echo $pid; fi; done; }
            show='echo "gpu $CUDA_VISIBLE_DEVICES"'
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void aHangCostsOnlyThatVendor() {
        StandInGpus.install(lab, 1);
        var gaudi = new berth.device.gaudi.StandIn(lab);
        gaudi.install(List.of(3));
        out("echo 'hlml_library = \"%s\"' >>$BERTH_HOME/local.toml".formatted(gaudi.library()));

        String said = out("""
                sbatch -Q --hold --wrap true; service=$(service_pid); first=$(probes $service NVIDIA)
                put 0/fault hang
                berth device list 2>&1 | grep -o 'NVML has not answered'
                job --gpus=1 --wrap 'echo module $HABANA_VISIBLE_MODULES'
                await "gone $first"
                becomes 'faulty free'
                berth device list --json | field reason
                id=$(sbatch --parsable --gpus=a100:1 -o out --wrap "$show")
                waiting $id 'out of service'
                rm $g/0/fault
                ended $id; cat out
                echo $(($(service_pid) - service)) $(probes $service | wc -l)
                """);

        assertThat(said).isEqualTo("""
                NVML has not answered
                module 3
                NVIDIA's driver did not answer in 10 s when asked about this device
                gpu 0
                0 2
                """);
    }

    @Test
    void aGpuThatCrashesTheLibraryIsLeftAloneWhileTheOthersGoOn() {
        StandInGpus.install(lab, 3);
        String said = out("""
                sbatch -Q --hold --wrap true; states
                put 1/fault segfault
                becomes 'free faulty free'
                berth device list --json | field reason
                job --gpus=2 --wrap "$show"
                berth service stop >/dev/null
                becomes 'free faulty free'
                berth device list --json | field id
                rm $g/1/fault
                job --gpus=3 --wrap "$show"
                """);
        assertThat(said.lines())
                .containsExactly(
                        "free free free",
                        "NVIDIA's driver crashed the probe when asked about this device",
                        "gpu " + StandInGpus.uuid(0) + "," + StandInGpus.uuid(2),
                        IntStream.range(0, 3).mapToObj(StandInGpus::uuid).collect(joining(" ")),
                        "gpu 0,1,2");
    }

    @Test
    void whatShowsAsUncheckedIsNotHandedOutAndOnlyTheGpuThatHangsStaysOut() {
        StandInGpus.install(lab, 2);
        String said = out("""
                sbatch -Q --hold --wrap true; states
                put 0/fault hang
                states 2>/dev/null
                id=$(sbatch --parsable --gpus=1 -o out --wrap "$show"); squeue -hj $id -o %T
                ended $id; cat out
                for trial in 1 2 3; do sleep 0.7; states; done | uniq
                """);
        assertThat(said.lines())
                .containsExactly(
                        "free free", "unchecked unchecked", "PENDING", "gpu " + StandInGpus.uuid(1), "faulty free");
    }

    @Test
    void aProbeThatHangsStillDiesWithTheService() {
        StandInGpus.install(lab, 1);

        assertThat(out("""
                id=$(sbatch --parsable --gpus=1 --wrap "$hold"); running $id
                probe=$(probes $(service_pid))
                put 0/fault hang
                berth device list 2>&1 | grep -c 'readings are missing'
                crash
                await "gone $probe"
                gone $(<pid.$id) || echo the job goes on
                """)).isEqualTo("1\nthe job goes on\n");
    }

    /** A tracer that never lets go keeps a killed process from ending, as a driver can. */
    @Test
    void aProbeThatCannotBeKilledIsNotJoinedByOthers() {
        lab.needRoot();
        StandInGpus.install(lab, 1);
        lab.write("trap.c", """
                #include <stdio.h>
                #include <stdlib.h>
                #include <sys/ptrace.h>
                #include <unistd.h>
                int main(int count, char **arguments) {
                    puts(ptrace(PTRACE_SEIZE, atoi(arguments[1]), 0, 0) ? "refused" : "held");
                    fclose(stdout);
                    pause();
                }
                """);
        String grip = out("""
                cc -o trap trap.c
                sbatch -Q --hold --wrap true; becomes free
                ./trap $(probes $(service_pid)) >grip & echo $! >tracer
                await '[[ -s grip ]]'; cat grip
                """);
        Lab.need(grip.equals("held\n"), "permission to trace a process");

        assertThat(out("""
                for attempt in 1 2; do scontrol reconfigure; done
                berth device list --json | field reason | grep -o 'stuck in the kernel'
                wc -w < <(cat /proc/$(service_pid)/task/*/children)
                kill $(<tracer)
                becomes free
                """)).isEqualTo("stuck in the kernel\n1\n");
    }

    @Test
    void aDriverThatCrashesOrIsBrokenLeavesItsGpusFaultyUntilItIsMended() {
        StandInGpus.install(lab, 2);

        String said = out("""
                put fault mismatch
                sbatch --gpus=1 --wrap true 2>&1 | grep -o 'version mismatch'
                berth doctor | grep -c '^problem  *nvidia .*version mismatch'
                rm $g/fault; put chatter 'a library that prints'
                await 'sbatch --gpus=2 --test-only --wrap true'
                put fault segfault; put 1/fault segfault
                becomes 'faulty faulty'
                berth service stop >/dev/null
                berth device list --json | field reason
                id=$(sbatch --parsable --gpus=2 -o out --wrap "$show")
                rm $g/fault $g/1/fault
                ended $id; cat out
                """);

        String crashed = "NVIDIA's driver crashed the probe that reads it";
        assertThat(said).isEqualTo("version mismatch\n1\n" + crashed + " " + crashed + "\ngpu 0,1\n");
    }

    @Test
    void aGpuThatFailsIsTakenOutWhileTheOthersGoOn() {
        StandInGpus.install(lab, 3);

        String said = out("""
                states
                put 0/ecc_uncorrected 2; put 1/temperature 95; put 1/throttle 0x24; put 2/fault lost
                becomes 'faulty free faulty'
                scontrol reconfigure
                berth device list --json | field id
                job --gpus=1 --wrap "$show"
                id=$(sbatch --parsable --gpus=3 -o out --wrap "$show")
                waiting $id 'out of service'
                put 0/ecc_uncorrected 0; rm $g/2/fault
                ended $id; cat out
                """);

        String ids = IntStream.range(0, 3).mapToObj(StandInGpus::uuid).collect(joining(" "));
        assertThat(said).isEqualTo("free free free\n" + ids + "\ngpu 1\ngpu 0,1,2\n");
    }

    @Test
    void gpusComeAndGoAndKeepTheirJobsAndDrains() {
        StandInGpus.install(lab, 3);

        String said = out("""
                mkdir -p root/dev; echo "device_root = '$PWD/root'" >>$BERTH_HOME/local.toml
                plug() { mv $1 $g/$1; touch root/dev/nvidia$1; }
                unplug() { mv $g/$1 $1; rm -f root/dev/nvidia$1; }
                touch root/dev/nvidia{1,2}; unplug 0
                id=$(sbatch --parsable --gpus=1 -o out --wrap "$show; $hold; srun sh -c '$show'"); running $id
                berth device drain 1 --reason 'for the course' >/dev/null
                plug 0
                becomes 'free held drained'
                unplug 2
                becomes 'free held'
                touch go; ended $id; cat out; job --gpus=1 --wrap "$show"
                berth service stop >/dev/null
                berth device list 2>&1 | grep -oP 'stays drained.* \\KGPU-\\w+'
                plug 2
                becomes 'free free drained'
                berth device list --json | field reason
                berth device resume 2 >/dev/null; states
                berth device drain 2 >/dev/null; unplug 2; becomes 'free free'
                berth device resume all | grep -c 'should it return'
                plug 2; becomes 'free free free'
                """);

        assertThat(said).isEqualTo("gpu 0\ngpu 1\ngpu 0\nGPU-00000002\nfor the course\nfree free free\n1\n");
    }

    @Test
    void aGpuThatIsSplitByMigIsReplacedByItsInstances() {
        StandInGpus.install(lab, 1);
        assertThat(out("""
                mkdir -p root/dev; touch root/dev/nvidia0; echo "device_root = '$PWD/root'" >>$BERTH_HOME/local.toml
                sbatch -Q --hold --wrap true; states
                """)).isEqualTo("free\n");

        StandInGpus.split(lab, 0, "3g.20gb", "1g.5gb");

        assertThat(out("""
                mkdir -p root/proc/driver/nvidia/capabilities/gpu0/mig/gi{1,2}/ci0
                await 'sinfo -o %G | grep 1g.5gb'
                job --gpus=1g.5gb:1 --wrap "$show" | cut -c1-21
                """)).isEqualTo("gpu MIG-00000000-0001\n");
    }

    @Test
    void inAContainerAProcessThatOnlySharesTheNumberIsNotNamed() {
        lab.needRoot();
        Lab.need(lab.run("unshare -pfm --mount-proc mount -t tmpfs none /dev").status() == 0, "permission to unshare");
        StandInGpus.install(lab, 1);
        lab.write("inside.sh", HELPERS + """
                mkdir dev; touch dev/nvidia0; cp -a /dev/{null,zero,random,urandom} dev; ln -s /proc/self/fd dev/fd; mount --bind dev /dev
                sleep 101 </dev/nvidia0 & user=$!
                sleep 102 & namesake=$!
                put 0/processes "$user 900"$'\\n'"$namesake 900"
                berth device ps --json | field command
                """);

        assertThat(out("unshare -pfm --mount-proc bash -e inside.sh")).isEqualTo("sleep 101 null\n");
    }

    @Test
    void anOutsiderKeepsJobsOffButAMonitorOrADisplayDoesNot() {
        StandInGpus.install(lab, 2);

        String said = out("""
                cp /bin/sleep xpumd; ./xpumd 100 & monitor=$!
                sleep 101 & outsider=$!
                put 0/processes "$outsider 9000"
                put 1/processes "$monitor 300"$'\\n'"$$ 5"; put 1/graphics_processes '4000000 900'
                job --gpus=1 --wrap "$show"
                berth device list --json | field reason | sed "s/$outsider, user $(id -un)/N/"
                berth device ps | grep -c "$outsider.*sleep 101"
                id=$(sbatch --parsable --gpus=2 -o out --wrap "$show")
                waiting $id 'out of service'
                put 0/processes ''
                ended $id; cat out
                """);

        assertThat(said).isEqualTo("gpu 1\nin use by sleep (process N)\n1\ngpu 0,1\n");
    }

    @Test
    void aJobIsCreditedWithItsStepsItsOrphansAndTheHostsProcessIds() {
        StandInGpus.install(lab, 2);
        lab.write("job.sh", """
                #!/bin/bash
                use() { echo "$1 900" >>$BERTH_HOME/gpus/$2/processes; }
                use 4000000 0
                (env -i sleep 100 & use $! 0)
                srun sh -c 'echo "$$ 900" >>$BERTH_HOME/gpus/0/processes; touch ready; sleep 100' &
                use $$ 1
                wait
                """);

        String said = out("""
                id=$(sbatch --parsable --gpus=1 job.sh)
                await '[[ -e ready ]]'; becomes 'held occupied'
                berth device ps | awk 'NR > 1 { print $1, $7 }' | sort | uniq -c | xargs
                berth device list --json | field reason | grep -o 'of job.*'
                await "berth report $id | grep -q 'computed on GPU 1, which it was not given'"
                put 0/fault lost; await "berth report $id | grep -q 'GPU 0 failed .* into the run'"
                rm $g/0/fault; becomes 'held occupied'
                next=$(sbatch --parsable --gpus=1 -o out --wrap "$show")
                scancel $id; ended $next; cat out
                becomes 'occupied free'
                berth device list --json | field reason
                """);

        assertThat(said).isEqualTo("""
                3 0 1 1 1 1
                of job 1, which was not given it
                gpu 0
                in use by process 4000000 (not visible from here)
                """);
    }

    @Test
    void anIdleServiceLetsGoOfTheDriverAndLooksAgainBeforeTheNextJob() {
        StandInGpus.install(lab, 2);

        String said = out("""
                export CUDA_VISIBLE_DEVICES=7
                job --wrap "$show \\$CUDA_DEVICE_ORDER"
                service=$(service_pid); probe=$(probes $service)
                grep -c VISIBLE /proc/$probe/environ || true
                await "gone $probe"
                squeue -h; probes $service
                put 0/processes '4000000 9000'
                job --gpus=1 --wrap "$show"
                """);

        assertThat(said).isEqualTo("gpu  PCI_BUS_ID\n0\ngpu 1\n");
    }

    @Test
    void aMachineWithNoTraceOfAVendorStartsNoProbe() {
        String said = out("""
                mkdir root; printf 'version = 1\\ndevice_root = "%s"\\n' $PWD/root >$BERTH_HOME/local.toml
                job --wrap 'echo ran'; probes $(service_pid)
                berth doctor | grep -o 'no trace of NVIDIA, Intel'
                echo 'hlml_library = "a/b"' >>$BERTH_HOME/local.toml
                scontrol reconfigure 2>&1 | grep -o 'hlml_library must be.*path'
                """);

        assertThat(said)
                .isEqualTo("ran\nno trace of NVIDIA, Intel\nhlml_library must be a library's name or absolute path\n");
    }

    private String out(String lines) {
        return lab.out(HELPERS + lines);
    }
}

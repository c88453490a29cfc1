package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The only other ssh that these tests can reach is their own stand-in, which comes before the machine's on PATH. */
class SshTest {
    private static final String SHELL = """
            export PATH=$PWD/real:$PATH; chmod +x real/ssh
            eval "$(berth env --on pvc-tiles)"
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @BeforeEach
    void writeTheStandIn() {
        lab.out("mkdir real");
        lab.write("real/ssh", "#!/bin/sh\nprintf 'real'; printf ' <%s>' \"$@\"; echo \" $MINE $(cat)\"; exit 7\n");
    }

    @Test
    void inAJobItIsALoginOnThatNodeWithTheJobsDevices() {
        lab.write("job.sh", """
                #!/bin/bash
                export MINE=lost
                echo fed | ssh -q -x -o BatchMode=yes someone@bgi1008 'echo $(hostname) $SLURM_STEP_GPUS [$ZE_AFFINITY_MASK$MINE]' '$(cat); [ $PWD = $HOME ] && exit 3'
                echo $?
                echo fed | ssh -n bgi1008 ssh bgi1002 '"hostname; cat"'
                """);

        assertThat(lab.out(SHELL + "job -N2 --gpus-per-node=4 --ntasks-per-node=8 job.sh"))
                .isEqualTo("bgi1008 0,1,2,3 [] fed\n3\nbgi1002\n");
    }

    @Test
    void fromOutsideItJoinsTheNewestJobOnTheNodeAndEndsWithIt() {
        assertThat(lab.out(SHELL + """
                for _ in 1 2; do id=$(sbatch --parsable -w bgi1002 --gpus=1 --wrap "$hold"); running $id; done
                [[ $(ssh bgi1002 'echo $SLURM_JOB_ID') == "$id" ]]
                ssh -L 1:localhost:2 other@bgi1002 'echo $SLURM_STEP_GPUS ${ZE_AFFINITY_MASK:+masked}' 2>&1
                ssh bgi1002 "touch $PWD/in; sleep 60" 2>said & await 'test -e in'
                scancel $id; wait $! || echo $?; grep -c 'Connection to bgi1002 closed' said
                """)).matches("""
                ssh: warning: -L has no effect here.*
                ssh: warning: bgi1002 is simulated, so you stay .* and do not become other
                1 masked
                255
                1
                """);
    }

    @Test
    void noLineThatWouldReachANodeGetsToTheRealSshAndAnyOtherDoesUntouched() {
        assertThat(lab.out(SHELL + """
                for line in bgi1002 'BGI1001 ls' '-f bgi1002 ls' '-J bgi1002 far' '-Z 1 bgi1002'; do ssh $line 2>&1 || echo $?; done
                echo fed | MINE=kept ssh -Z -o 'A b' '' far bgi1002.example.org || echo $?
                ssh far ping bgi1002 || true
                BERTH_ON=local ssh bgi1002 || true
                """)).isEqualTo("""
                ssh: error: Access denied: you have no active jobs on the simulated node bgi1002
                ssh: error: to get one there: salloc --nodelist=bgi1002
                255
                ssh: error: Access denied: you have no active jobs on the simulated node bgi1001
                ssh: error: to get one there: salloc --nodelist=bgi1001
                255
                ssh: error: -f does not work with the simulated node bgi1002; end the line with & instead
                255
                ssh: error: bgi1002 is a simulated node on this machine, so there is no need to jump through it
                255
                ssh: error: unknown option -Z; leave it out for a simulated node
                255
                real <-Z> <-o> <A b> <> <far> <bgi1002.example.org> kept fed
                7
                real <far> <ping> <bgi1002> \s
                real <bgi1002> \s
                """);
    }
}

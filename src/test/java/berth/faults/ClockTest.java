package berth.faults;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The service's time of day is faked, by a library that a copy of the release preloads into its JVM. */
class ClockTest {
    private static final String FAKED = """
            real=$(dirname "$(dirname "$(type -P berth)")"); mkdir -p faked/runtime/bin
            cp -a "$real"/{bin,libexec} faked; ln -s "$real"/{lib,sites} faked
            cc -shared -fPIC -DJUMP="\\"$PWD/jump\\"" -o jump.so "$PROJECT/src/test/c/clock/jump.c"
            printf '#!/bin/sh\\nLD_PRELOAD=%s exec %s "$@"\\n' "$PWD/jump.so" "$real/runtime/bin/java" >faked/runtime/bin/java
            chmod +x faked/runtime/bin/java; PATH=$PWD/faked/libexec/commands:$PWD/faked/bin:$PATH
            jump() { echo $(($1 * 86400)) >next; mv next jump; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onBox();

    /** The shortest limit is a minute. The job times itself by /proc/uptime, which is never set. */
    @Test
    void aTimeLimitIsNeitherEarlyNorLateAndElapsedTimesStayTrue() {
        lab.needProgram("cc");
        lab.write("timed", """
                #!/bin/bash
                trap 'echo $(($(cut -d. -f1 /proc/uptime) - $(cat began))) >lasted; exit' TERM
                sleep 600 & wait
                """);
        assertThat(lab.out(FAKED + """
                days() { echo $((($(SLURM_TIME_FORMAT=%s squeue -h -j $1 -o %S) - $(date +%s) + 43200 + 864000) / 86400 - 10)); }
                squeue -h; cut -d. -f1 /proc/uptime >began
                sbatch -Q -t 30 timed; sbatch -Q -t 30 --wrap "$hold"; await 'test -s pid.2'
                jump 3; days 1; srun --jobid=1 --overlap echo a step ahead
                crash; jump -5; touch go; await "gone $(cat pid.2)"; days 1; srun --jobid=1 --overlap echo a step behind
                scontrol update jobid=1 timelimit=1
                jump 2; days 1; jump -1; ended 1
                cat lasted; sacct -nXP -j 1,2 -o State,ElapsedRaw
                """))
                .matches(
                        "3\na step ahead\n-5\na step behind\n2\n[6-9]\\d\nTIMEOUT\\|[6-9]\\d\nCOMPLETED\\|[1-5]?\\d\n");
    }
}

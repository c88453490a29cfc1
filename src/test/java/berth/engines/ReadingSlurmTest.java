package berth.engines;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on real Slurm, and what real sites keep from their users, made by wrapping its commands. */
class ReadingSlurmTest extends ReadingContract {
    /** {@code wrap COMMAND LINES} puts a script before it on PATH, which greets the user on both streams. */
    private static final String WRAP = """
            mkdir bin; PATH=$PWD/bin:$PATH
            wrap() { printf '#!/bin/bash\\nreal=/usr/bin/%s; echo "Welcome | 1"; echo "note: be kind" >&2\\n%s\\n' $1 "$2" >bin/$1; chmod +x bin/$1; rm -rf $BERTH_HOME/cache; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onSlurm().asUser();

    @Override
    Lab lab() {
        return lab;
    }

    @Test
    void whatIsHiddenForgottenOrDownIsDoneWithoutAndSaid() {
        lab.asRoot("running $(sbatch --parsable -o /dev/null -p accel -w c7-1 --gres=gpu:3 --wrap 'sleep 600')");

        String told = lab.out(WRAP + """
                printf '#!/bin/sh\\n#SBATCH -o %%x-%%j.log\\nsrun sh -c "exit 4"; echo "x: command not found"; exit 127\\n' >job.sh
                bad=$(sbatch --parsable job.sh)
                parts=$(sbatch --parsable --hold -n1 : -n2 --wrap true)
                id=$(sbatch --parsable -p accel -w c7-1 --gres=gpu:2 --wrap true)
                waiting $id Resources; accounted $bad

                wrap squeue 'exec $real --me "$@"'
                wrap scontrol '$real "$@" | sed "/^PrivateData/s/none/jobs/"'
                berth gpus -p accel | tr -s ' '
                berth why $id | tee why; berth why --json $id | tr -d ' \\n'; echo
                eval "$(grep -m1 'scontrol update.*Gres' why)" >/dev/null; PATH=/usr/bin ended $id
                berth why $parts

                echo "== no accounts"; wrap sacct 'echo "Slurm accounting storage is disabled" >&2; exit 1'
                berth why $bad
                wrap squeue 'echo "slurm_load_jobs error: Invalid job id specified" >&2; exit 1'
                berth why $bad 2>&1 || true
                echo "== forgotten"; wrap sacct 'exec $real "$@"'
                berth why $bad
                """);

        assertThat(told)
                .contains("c7-1 1 accel p100:4 1 mixed - 3 held")
                .contains("the nodes that it could use [Slurm: Resources]\n")
                .contains("with --gres=gpu:1 it starts now on c7-1 (p100) [berth's estimate]\n")
                .contains("berth could not see other users' jobs", "could not see the jobs that hold part of c7-1,")
                .contains("\"slurm_reason\":\"Resources\",\"holders\":[],", "\"berth_start\":null")
                .containsPattern("\"source\":\"slurm\"}],\"notes\".*\"gpu_types\":\\[\"p100\"],\"source\":\"berth\"")
                .containsPattern("it is heterogeneous, and its part \\d+ is PENDING")
                .containsPattern("(?s)== no accounts.*exit code 127.*\\[Slurm].*nothing is known of its steps"
                        + ".*\\| x: command not found.*its accounts are off or out of reach.*== forgotten")
                .containsPattern("(?s)== forgotten.*exit code 127.*\\(sh\\): it ended with exit code 4"
                        + ".*the controller has forgotten it.*job.sh-\\d+.log, ends:.*\\| x: command not found");
    }
}

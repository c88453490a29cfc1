package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Who may do what on a shared service. The errors of Slurm's commands begin as Slurm 22.05's do. */
class PermissionsTest {
    /** try COMMAND...: the first line of what it says, and its status. */
    private static final String TRY =
            "try() { local said; said=$(\"$@\" 2>&1) && echo \"ok${said:+ $said}\" || echo \"$? ${said%%$'\\n'*}\"; }\n";

    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void aJobIsItsOwnersAndTheAdministrators() {
        server.start("");
        server.out("ada", """
                chmod 755 .
                sbatch -Q -t10 --wrap "echo private; srun --overlap sleep 600"
                sbatch -Q -t10 --begin=now+1hour --nice=50 --wrap 'echo private'
                sbatch -Q -H -a1-3 --wrap true
                await 'squeue -hs -j 1.0 | grep .'
                """);

        assertThat(server.out("bob", TRY + """
                try scancel 1; try scancel -s USR1 1; try scancel 1.0; try scancel -Q 3; try scancel -t R
                try scontrol hold 2; try scontrol hold 3; try scontrol requeue 1; try scontrol update job=2 name=mine
                try scontrol write batch_script 1 -; try srun --jobid 1 --overlap true
                try sacct -nXP -j 2 -o User,SubmitLine
                try scontrol update nodename=ALL state=drain reason=mine
                try scontrol create reservation starttime=now duration=5 nodes=ALL users=bob
                try scontrol reconfigure; try berth service stop
                berth top --json | grep -c slurm-1.out || true
                """)).isEqualTo("""
                210 scancel: error: Kill job error on job id 1: Access/permission denied
                210 scancel: error: Kill job error on job id 1: Access/permission denied
                218 scancel: error: Kill job error on job step id 1: Invalid user id
                210 scancel: error: Kill job error on job id 3: Access/permission denied
                210 scancel: error: Kill job error on job id 1: Access/permission denied
                1 Invalid user id for job 2
                1 3_1-3: Invalid user id
                1 Access/permission denied for job 1
                1 Invalid user id for job 2
                1 job script retrieval failed: Invalid user id
                1 srun: error: Unable to create step for job 1: Access/permission denied
                ok ada|
                1 slurm_update error: Invalid user id
                1 Error creating the reservation: Invalid user id
                1 slurm_reconfigure error: Invalid user id
                1 berth: error: only an administrator may stop the shared service
                0
                """);

        assertThat(server.out("ada", TRY + """
                try scontrol update job=1 timelimit=20; try scontrol update job=2 timelimit=20
                try scontrol update job=2 nice=10; try scontrol update job=2 nice=-10; try scontrol top 2
                try sbatch --nice=-5 -H --wrap true
                try sbatch -Q --test-only --exclusive=user --wrap true | cut -d: -f1-3
                berth run --detach --hold --exclusive=user --wrap true 2>&1 >held | grep -c 'has no effect here'
                scontrol hold 2; squeue -hj 2 -o %r; try scontrol release 2
                """)).isEqualTo("""
                1 Access/permission denied for job 1
                ok
                ok
                1 Access/permission denied for job 2
                1 Access/permission denied for job 2
                1 sbatch: error: Batch job submission failed: Invalid --nice value
                ok sbatch: warning: --exclusive=user has no effect here
                1
                JobHeldUser
                ok
                """);

        assertThat(server.out("berth top --json"))
                .as("what root may open")
                .contains("ada")
                .doesNotContain("slurm-1.out");
        assertThat(server.out("boss", "berth top --json")).contains("slurm-1.out");
        assertThat(server.out("srun --jobid 1 --overlap id -un")).isEqualTo("ada\n");

        assertThat(server.out("boss", TRY + """
                try scontrol update job=1 timelimit=20; scontrol write batch_script 2 - | tail -1
                try scontrol update job=2 stdout=/tmp/elsewhere; try srun --jobid 1 --overlap true
                scontrol hold 2; scancel 1; accounted 1; state 1
                grep -c 'JOB 1 ON .* CANCELLED' ../ada/slurm-1.out
                """)).isEqualTo("""
                ok
                echo private
                1 Access/permission denied for job 2
                1 srun: error: Unable to create step for job 1: Access/permission denied
                CANCELLED by 61004
                1
                """);

        assertThat(server.out("ada", TRY + "try scontrol release 2; try scontrol uhold 2; squeue -hj 2 -o %r"))
                .isEqualTo("""
                1 Access/permission denied for job 2
                ok
                JobHeldAdmin
                """);
        assertThat(server.out("ada", "berth why 2")).contains("only an administrator may run this");
    }

    @Test
    void aClientThatLiesGainsNothing() {
        server.root().needProgram("python3");
        server.start("").out("install -m 644 $PROJECT/src/test/resources/frames.py .");
        String say = "say() { /usr/bin/python3 " + server.root().folder() + "/frames.py \"$@\"; }\n" + "socket="
                + server.folders().socket() + " spool=" + server.folders().spool() + "\n";

        assertThat(server.out("ada", say + """
                sbatch -Q -t10 --wrap 'echo $PPID $BERTH_SHEPHERD >facts; sleep 600'
                await 'grep . facts || ! squeue -h | grep .'; read shepherd its_socket <facts
                kill -STOP $shepherd 2>/dev/null || echo cannot stop it
                for request in watch 'clock|0|0|0|0' 'cancel||9|0' 'release|0' start-service attach; do say $its_socket $request; done
                touch $spool/new 2>/dev/null || echo cannot add to the spool
                (echo >>${its_socket%.socket}.record) 2>/dev/null || echo cannot write the record
                say $socket 'call|1|CANCEL|{}' | cut -d'|' -f1
                squeue -h -o '%T %l'
                """)).isEqualTo("""
                cannot stop it
                cannot add to the spool
                cannot write the record
                problem
                RUNNING 10:00
                """);

        String submit = """
                say $socket 'relay|1|sbatch|same-key|' 'arguments|-H|--parsable|-o/dev/null|--wrap=true' \\
                  'environment|USER=root|SLURM_JOB_USER=root' "process|/tmp|18|1|0|0|0" limits \\
                  'status|FILE|1|1' 'status|FILE|1|1' 'status|FILE|1|1' 'status|FILE|1|1' | grep checkpoint
                """;
        assertThat(server.out("ada", say + submit + submit) + server.out("bob", say + submit))
                .as("a retry is one job, but only for the same user")
                .isEqualTo("checkpoint|queued|2\ncheckpoint|queued|2\ncheckpoint|queued|3\n");
        assertThat(server.out("bob", say + """
                say $socket 'relay|1|srun|key|2 SUBMITTED' 'arguments|--immediate|true' environment 'process|/tmp|18|1|0|0|0' limits >/dev/null
                say $socket 'call|1|SNAPSHOT|{}' | grep -c 'sleep 600' || true
                squeue -h -S i -o '%i %u'
                """))
                .as("after pretending to be the srun of job 2, which gives up")
                .isEqualTo("0\n1 ada\n2 ada\n3 bob\n");
    }
}

package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class BackupTest {
    @RegisterExtension
    final Lab lab = Lab.onBox();

    @Test
    void aRestoredQueueRunsNothingASecondTimeUnlessItIsReleased() {
        String backup = lab.out("""
                run() { sbatch -Q "${@:2}" --wrap "echo \\$SLURM_JOB_ID >>ran; until [ -e $1 ]; do sleep 0.05; done"; }
                run . -W
                run go; run later; run . -d afterok:2
                await '[[ $(wc -l <ran) == 3 ]]'
                berth service backup $'my backup?\\xff'
                stat -c %a my*; mv my* backup
                touch go; ended 2,4; run . -W
                """);
        assertThat(backup).endsWith("with 2 running and 1 waiting\n700\n");
        assertThat(lab.run("berth service restore backup").err()).contains("stop it first");

        assertThat(lab.out("""
                crash; echo damaged >$(echo $BERTH_HOME/*/*/jobs.db)
                berth service restore backup
                cat $BERTH_HOME/*/*/replaced-*/jobs.db
                """))
                .contains("new ones start at id 1000005\n", "waiting then: 4\n", "running then: 2,3\n")
                .endsWith("damaged\n");
        assertThat(lab.out("sacct -nXP -j 1,2,3,4,5 -o JobID,State"))
                .isEqualTo("1|COMPLETED\n2|NODE_FAIL\n3|RUNNING\n4|PENDING\n");
        assertThat(lab.out("berth why 4")).contains("`berth service restore`", "may already have run");
        assertThat(lab.out("""
                squeue -h -j 4 -o %r
                touch later; accounted 3; state 3
                sort ran | paste -sd,
                scontrol update job 4 dependency=; scontrol release 4; ended 4
                sort ran | paste -sd,
                sbatch --parsable --wrap true
                """)).isEqualTo("JobHeldUser\nCOMPLETED\n1,2,3,4,5\n1,2,3,4,4,5\n1000005\n");

        assertThat(lab.out("berth service stop; berth service restore backup")).contains("start at id 1000006\n");
    }

    @Test
    void nothingIsOverwrittenAndADamagedBackupChangesNothing() {
        lab.out("sbatch -Q -H --wrap true; berth service stop; berth service backup backup");
        assertThat(lab.run("berth service backup backup").err()).contains("exists already");
        assertThat(lab.run("berth service backup no/b1").err()).contains("there is no folder", "/no to put it in");
        assertThat(lab.run("berth --on local service restore backup").err())
                .contains("and the target is local; nothing has been changed", "give --on /");
        assertThat(lab.run("truncate -s 10000 backup/jobs.db; berth service restore backup")
                        .err())
                .contains("is damaged", "nothing has been changed");
        assertThat(lab.out("squeue -h -o %i; ls $BERTH_HOME/*/*/"))
                .startsWith("1\n")
                .doesNotContain("replaced");
    }

    @Test
    void aSharedQueueIsBackedUpByRootAloneAndKeepsItsOwners() {
        try (var server = new SharedLab().open().start("")) {
            server.out("ada", "sbatch -Q -H --wrap 'id -un >ran'");
            assertThat(server.run("boss", "berth service backup mine").err()).contains("for root alone");
            server.out("berth service backup backup; scancel 1; crash; berth service restore backup; serve");
            assertThat(server.out("ada", "scontrol release 1; ended 1; cat ran"))
                    .isEqualTo("ada\n");
        }
    }
}

package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.SharedLab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Limits, accounts and fair share as a server's real users meet them. */
class SharedLimitsTest {
    @RegisterExtension
    final SharedLab server = new SharedLab();

    @Test
    void usersAreHeldToTheirLimitsAndChargedForTheirGpus() {
        server.withGpus(2).start("""
                [each_user]
                in_all = { gpus = 1 }
                max_submitted = 2

                [[users]]
                name = "bob"
                in_all = { gpus = "unlimited", jobs = 3 }
                max_time = "10"

                [[users]]
                name = "bbo"

                [[accounts]]
                name = "lab"
                groups = ["lab"]
                max_submitted = 50

                [[accounts]]
                name = "guests"
                groups = ["u1", "no such group"]
                """);
        assertThat(server.out("ada", """
                        sbatch -Q -G1 --wrap "$hold"; sbatch -Q -G1 --wrap true
                        waiting 2 AssocGrpGRES; berth why 2
                        """))
                .contains("the user ada may have at most 1 GPU", "that limit already counts 1 GPU");
        assertThat(server.run("ada", "sbatch --wrap true").err())
                .contains("sbatch: error: AssocMaxSubmitJobLimit\n", "user ada may have 2 jobs in the queue");
        assertThat(server.run("bob", "printf '#!/bin/sh\\n#SBATCH -t 11\\n' >job.sh; berth check job.sh")
                        .out())
                .contains("time-over-limit", "user bob may have 10 minutes");
        assertThat(server.out(
                        "sacctmgr -nP show assoc account=lab format=User,GrpTRES,GrpSubmit,MaxJobs,MaxSubmit,MaxWall"))
                .isEqualTo("||50|||\nada|gres/gpu=1|||2|\nbob|||3|2|00:10:00\n");

        accountsFollowGroups();

        assertThat(server.out(
                        "await 'sshare -nPU -u ada -o RawUsage | grep [1-9]'; sshare -anPU -o Account,User,NormUsage"))
                .isEqualTo("guests|u1|0.000000\nlab|ada|1.000000\nlab|bob|0.000000\nlab|cy|0.000000\n");
        assertThat(server.out("cy", "berth report --by account,user"))
                .containsPattern("ACCOUNT +USER +RUNS +GPU-HOURS +IDLE")
                .containsPattern("lab +ada +1 ")
                .containsPattern("lab +cy +1 +0 +- +- +0 +- ");
    }

    private void accountsFollowGroups() {
        String submit = "job --wrap 'echo $SLURM_JOB_ACCOUNT'";
        assertThat(server.run("cy", submit).err()).contains("Invalid account", "cy is in no account");
        assertThat(server.run("u1", submit)).satisfies(primary -> {
            assertThat(primary.out()).isEqualTo("guests\n");
            assertThat(primary.err()).contains("no such group", "user bbo, which this machine does not have");
        });
        server.out("groups=$(sed 's/:ada,bob$/&,cy/' /etc/group); echo \"$groups\" >" + server.accounts() + "/group");
        assertThat(server.out("cy", submit)).isEqualTo("lab\n");
    }
}

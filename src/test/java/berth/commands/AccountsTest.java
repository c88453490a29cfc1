package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** sprio, sshare and sacctmgr where jobs have priorities, which they do not on the site that is compared with Slurm. */
class AccountsTest {
    private static final String ON_THE_SITE = "export BERTH_ON=$PWD/site.toml\n";

    @RegisterExtension
    final Lab lab = Lab.onBox();

    @BeforeEach
    void writeASiteWithTwoAccounts() {
        lab.write("site.toml", """
                version = 1
                [priority]
                age = 0
                fair_share = 1000
                qos = 500

                [[nodes]]
                names = "n1"
                cpus = 64
                memory = "64G"

                [[accounts]]
                name = "busy"
                shares = 3
                in_all = { cpus = 64, gpus = 0 }

                [[accounts]]
                name = "idle"

                [[qos]]
                name = "urgent"
                priority = 10
                """);
    }

    @Test
    void useLowersAnAccountsShareAndItsJobsPriority() {
        assertThat(lab.out(ON_THE_SITE + """
                sbatch -Q -A busy -c 64 --wrap "$hold"
                await 'sshare -nP -A busy -o RawUsage | grep -q [1-9]'
                sbatch -Q -A busy --nice=7 --wrap true
                sbatch -Q -A idle -q urgent --wrap true
                sbatch -Q -H --wrap true
                sshare -P -o Account,RawShares,NormShares,EffectvUsage,FairShare
                sprio -o '%i %Y %F %Q %N %f'
                sprio -h -S -y -o %i
                sprio -w
                """)).isEqualTo("""
                Account|RawShares|NormShares|EffectvUsage|FairShare
                root||1.000000|1.000000|
                 busy|3|0.750000|1.000000|
                  busy|1|0.750000|1.000000|0.396850
                 idle|1|0.250000|0.000000|
                  idle|1|0.250000|0.000000|1.000000
                JOBID PRIORITY FAIRSHARE QOS NICE FAIRSHARE
                2 389 397 0 7 0.3968503
                3 1500 1000 500 0 1.0000000
                3
                2
                          JOBID PARTITION   PRIORITY       SITE  FAIRSHARE        QOS
                        Weights                               1       1000        500
                """);
    }

    @Test
    void anAccountsLimitsAreShownAndOnlyTheSiteFileChangesThem() {
        assertThat(lab.out(ON_THE_SITE + "sacctmgr -nP show assoc account=busy user= format=Share,GrpTRES"))
                .isEqualTo("3|cpu=64,gres/gpu=0\n");
        Lab.Result change = lab.run(ON_THE_SITE + "sacctmgr -i modify account busy set fairshare=9");
        assertThat(change.status()).isEqualTo(1);
        assertThat(change.err()).contains("site file", "scontrol reconfigure");
    }

    /** Snakemake takes an empty answer to mean that it cannot check the account, and goes on. */
    @Test
    void whereAnyAccountWillDoTheUserHasNoneListed() {
        assertThat(lab.out("sacctmgr -nP -s list user $(id -un) format=account; sshare -nPU -o Account"))
                .isEqualTo("\n\n");
    }
}

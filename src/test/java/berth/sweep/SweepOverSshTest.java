package berth.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SweepOverSshTest {
    @RegisterExtension
    final Lab lab = Lab.overSsh().sharing();

    @Test
    void aProjectThatWasCopiedWithoutGitIsSweptAndRepairedThere() {
        lab.needProgram("rsync");
        assertThat(lab.out("""
                export BERTH_ON=ssh://cluster/~/project
                git init -q .; echo data/ >.gitignore; mkdir -p code $FAR/project/data; echo far >$FAR/project/data/in
                cd code; echo '[ $1 != 2 ] && echo old $(cat ../data/in) >out.$1' >train.sh
                seq -f 'sh train.sh %g' 2 | berth run -Q --mem=100M --sync --snapshot --parsable --each - >../../id 2>../../said || grep -o 'line 2: .*' ../../said
                echo 'echo new $(cat ../data/in) >out.$1' >train.sh
                berth run -Q --sync --again $(head -1 ../../id) --failed
                cat $FAR/project/code/out.*; ls $FAR/project/.berth-snapshots
                """)).isEqualTo("line 2: sh train.sh 2\nold far\nnew far\n");
    }
}

package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import berth.engine.Uses;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Jobs wait until what they have done shows in sstat, so nothing here depends on how fast the machine is. */
class SamplingTest {
    private static final String FUNCTIONS = """
            gpu() { echo "$3" >$BERTH_HOME/gpus/$1/.draft; mv $BERTH_HOME/gpus/$1/{.draft,$2}; }
            live() { sstat -nP -j $1 -o ${2:-TRESUsageInTot}; }
            used() { sacct -nP -j $1 -o TRESUsageInTot | grep -o 'gres/[^,]*' | xargs; }
            idle_gpus() { printf '[idle_gpus]\\n%s\\n%s\\n' "$1" "$2" >>$BERTH_HOME/local.toml; }
            """;

    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void theAccountsCarryEachStepsGpusAndOutliveTheService() {
        StandInGpus.install(lab, 3);
        assertThat(out("""
                gpu 0 utilisation 90; gpu 0 memory_used 6000; gpu 0 power 1000
                gpu 1 utilisation 30; gpu 1 memory_used 1
                gpu 2 utilisation 99; gpu 2 memory_used 9999
                sbatch -Q --gpus=2 --wrap "srun --gpus=1 sh -c '$hold'"
                await '(( $(live 1.0 ConsumedEnergyRaw) >= 1000 ))'; live 1.0 | grep -o 'gres/[^,]*' | xargs
                touch go; ended 1; used 1.batch; used 1.0
                sacct -nXP -o ConsumedEnergy,ConsumedEnergyRaw >before
                berth service stop >/dev/null; sacct -nXP -o ConsumedEnergy,ConsumedEnergyRaw | cmp - before
                awk -F'|' '$1 ~ /^[0-9.]+K$/ && ($1 - $2 / 1000) ^ 2 < 0.0001 { print "in thousands" }' before
                """)).isEqualTo("""
                gres/gpumem=6000M gres/gpuutil=90
                gres/gpumem=6001M gres/gpuutil=120
                gres/gpumem=6000M gres/gpuutil=90
                in thousands
                """);
    }

    @Test
    void aRecordingGoesOnAfterTheServiceIsKilled() {
        StandInGpus.install(lab, 1);
        assertThat(out("""
                gpu 0 memory_used 7000; rm $BERTH_HOME/gpus/0/utilisation
                sbatch -Q --gpus=1 --wrap "$hold"
                await 'grep -a peakBytes $(find $BERTH_HOME -name "usage.db*")'; sleep 0.2; crash
                gpu 0 memory_used 10; live 1.batch | grep -o 'gres/[^,]*'
                gpu 0 utilisation 40; await 'live 1.batch | grep gpuutil'
                touch go; ended 1; used 1.batch
                """)).isEqualTo("gres/gpumem=7000M\ngres/gpumem=7000M gres/gpuutil=40\n");
    }

    @Test
    void aShardIsNotChargedWithItsNeighbour() {
        Lab.need(Runtime.getRuntime().availableProcessors() > 1, "a second CPU");
        StandInGpus.install(lab, 1);
        assertThat(out("""
                rm $BERTH_HOME/gpus/0/{utilisation,memory_used}
                sbatch -Q --array=1-2 --gres=shard:1 -c1 --wrap "$hold"
                await 'test -s pid.1 -a -s pid.2'
                gpu 0 processes "$(cat pid.1) 1000"$'\\n'"$(cat pid.2) 3000"
                await 'live 1_1.batch | grep gpumem=3000M'
                gpu 0 memory_used 4000; gpu 0 utilisation 95; sleep 1.5
                live 1_1.batch | grep -o 'gpumem=[^,]*'; live 1_2.batch | grep -o 'gpumem=[^,]*'
                sstat -anP -j 1 -o TRESUsageInTot | grep -c 'gpuutil=[1-9]' || true
                """)).isEqualTo("gpumem=3000M\ngpumem=1000M\n0\n");
    }

    @Test
    void anIdleJobIsWarnedAndThenCancelledWhileOthersAreLeftAlone() {
        Lab.need(Runtime.getRuntime().availableProcessors() > 1, "a second CPU");
        StandInGpus.install(lab, 3);
        assertThat(out("""
                idle_gpus 'warn_after_seconds = 1' 'cancel_after_seconds = 5'
                rm $BERTH_HOME/gpus/1/{utilisation,power}; gpu 1 memory_used 5000
                sbatch -Q --gpus=2 -c1 -o unknown --wrap "$hold"; running 1
                sbatch -Q --gpus=1 -c1 -e idle --wrap "$hold"; ended 2
                grep ^berth idle; state 2 | cut -d' ' -f1; state 1; cat unknown
                """)).isEqualTo("""
                berth: warning: job 2 has left its GPUs idle for 00:00:01; this site cancels it at 00:00:05
                berth: error: job 2 has left its GPUs idle for 00:00:05, so this site cancels it; see: berth report 2
                CANCELLED
                RUNNING
                """);
    }

    @Test
    void theWarningReachesSrunAndSalloc() {
        StandInGpus.install(lab, 1);
        assertThat(out("""
                idle_gpus 'warn_after_seconds = 1'
                for command in srun salloc; do
                  $command -Q --gpus=1 sh -c "until grep -q idle $command.err; do sleep 0.05; done" 2>$command.err
                  grep -c 'warning: job . has left its GPUs idle .* scancel' $command.err
                done
                """)).isEqualTo("1\n1\n");
    }

    @Test
    void aDamagedUsageDatabaseHarmsNoJob() {
        StandInGpus.install(lab, 1);
        Lab.Result result = lab.run(FUNCTIONS + """
                sbatch -Q --gpus=1 --wrap "$hold"; await 'live 1.batch | grep gpuutil'; berth service stop >/dev/null
                file=$(find $BERTH_HOME -name usage.db); rm "$file"*; yes damage | head -1000 >"$file"
                await 'live 1.batch | grep gpuutil'; touch go; ended 1; state 1; used 1.batch
                berth service stop >/dev/null; sacct -nXP -o State,ConsumedEnergy
                """);
        assertThat(result.out()).isEqualTo("COMPLETED\ngres/gpumem=0 gres/gpuutil=0\nCOMPLETED|\n");
        assertThat(result.err()).contains("cannot use the usage database", "move it away");
    }

    @Test
    void theLastOfTheDiskIsLeftToTheQueue() {
        lab.needRoot();
        lab.write("inside", FUNCTIONS + """
                set -e; source $PROJECT/src/test/resources/lab.sh
                mount -t tmpfs -o size=8m tmpfs $BERTH_HOME
                sbatch -Q --wrap "$hold"
                await 'grep -r "nearly full" $BERTH_HOME --include service.log'; touch go; ended 1; state 1
                berth report --json 1 | grep -c '"mean'; find $BERTH_HOME -name usage.db
                """);
        assertThat(lab.out("unshare --mount bash inside")).matches("COMPLETED\n[1-9]\\d*\n");
    }

    @Test
    void moreJobsThanAPageAreEachSummedOnce() {
        assertThat(out("""
                sbatch -QW --array=1-%1$d -c1 --mem=1M -o /dev/null --wrap true
                for which in 1 --since=now-1hour 1_%1$d; do berth report --json $which | grep '"runs"' | tr -dc '0-9\n'; done
                """.formatted(Uses.PAGE + 2))).isEqualTo("%1$d\n%1$d\n1\n".formatted(Uses.PAGE + 2));
    }

    private String out(String lines) {
        return lab.out(FUNCTIONS + lines);
    }
}

package berth.advice.check.site;

import static org.assertj.core.api.Assertions.assertThat;

import berth.advice.check.Draft;
import berth.advice.check.Finding;
import berth.advice.check.Fix;
import berth.advice.check.Place;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SiteRulesTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " ¦ ", quoteCharacter = '`', textBlock = """
            -p acel ¦ -p acel ¦ there is no partition "acel" here ¦ use --partition=accel
            -p booster;-G 1 ¦ -p booster ¦ there is no partition "booster" here ¦ use --partition=accel
            -p x,normal ¦ -p x,normal ¦ there is no partition "x" here ¦ use --partition=normal
            --gres=gpu:1 ¦ --gres=gpu:1 ¦ the default partition "normal" has no GPUs ¦ use --partition=accel
            -p accel;-G a100:1 ¦ -p accel ¦ partition "accel" has no a100 GPUs ¦ use --partition=scavenge
            -G gaudi2:1 ¦ -G gaudi2:1 ¦ the default partition "normal" has no GPUs ¦ use --partition=habana --qos=cards
            -p accel;-G h100:1 ¦ -G h100:1 ¦ there is no GPU of type "h100" here ¦ for any type, use --gpus=1
            -p accel;-G tesla_p100:1 ¦ -G tesla_p100:1 ¦ there is no GPU of type "tesla_p100" here ¦ use --gpus=p100:1
            -p scavenge;-t 5;--no-requeue;-G A4000:1 ¦ -G A4000:1 ¦ there is no GPU of type "A4000" here ¦ for any type, use --gpus=1
            -p habana;-q cards;-G guadi2:1 ¦ -G guadi2:1 ¦ there is no GPU of type "guadi2" here ¦ use --gpus=gaudi2:1
            -p accel;--gres=shard:1 ¦ --gres=shard:1 ¦ no GPU here is divided into shards ¦ for a whole GPU, use --gres=gpu:1
            -p habana;-q cards;--gres=gpu:3 ¦ --gres=gpu:3 ¦ a job cannot have 3 Gaudi cards on a node ¦ for at least as many, use --gres=gpu:4
            -p habana;-G 8 ¦ -p habana ¦ partition "habana" does not take QOS normal ¦ use --qos=cards
            -p accel;-G 40 ¦ -G 40 ¦ partition "accel" cannot give the job 40 GPUs ¦ use --gpus=16
            -p accel;-G 6;-N 1 ¦ -G 6 ¦ no node in partition "accel" has 6 GPUs ¦ for 6 in all, use --nodes=2
            -p accel;-G 6;-n 1 ¦ -G 6 ¦ no node in partition "accel" has 6 GPUs ¦ use --gpus=4
            -p accel;-N 8;-n 32;--ntasks-per-node=4 ¦ -N 8 ¦ the job needs 8 nodes, and partition "accel" has 4 ¦ use --nodes=4 --ntasks=16
            -N 3 ¦ -N 3 ¦ the job needs 3 nodes, and partition "normal" allows a job 2 ¦ use --nodes=2
            -N 1;-n 48 ¦ -n 48 ¦ no node in partition "normal" has 48 CPUs ¦ for all its tasks, use --nodes=2
            --ntasks-per-node=8;-c 8 ¦ -c 8 ¦ no node in partition "normal" has 64 CPUs ¦ use --cpus-per-task=4
            -p normal,accel;-G 1;-c 100 ¦ -c 100 ¦ no node in partition "accel" has 100 CPUs ¦ use --cpus-per-task=24
            --mem=128G ¦ --mem=128G ¦ no node in partition "normal" has 128G of memory ¦ use --mem=120G
            --mem-per-cpu=8G;-c 32 ¦ --mem-per-cpu=8G ¦ no node in partition "normal" has 256G of memory ¦ use --mem-per-cpu=3840M
            -t 8-0 ¦ -t 8-0 ¦ the job asks for 8 days, and partition "normal" allows 7 days ¦ use --time=7-00:00:00
            -C 'ib|volta' ¦ -C 'ib|volta' ¦ no node has the feature "volta" ¦ use --constraint=ib
            -C nvlink ¦ -C nvlink ¦ partition "normal" cannot meet --constraint=nvlink ¦ use --partition=scavenge
            -C ib;--tmp=1T ¦ --tmp=1T ¦ partition "normal" cannot meet --tmp=1T ¦ leave out --tmp
            -w far[1-2] ¦ -w far[1-2] ¦ there are no nodes "far[1-2]" here ¦ use --nodes=2, leave out --nodelist
            -x far3,cpu3 ¦ -x far3,cpu3 ¦ there is no node "far3" here ¦ use --exclude=cpu3
            -A staff ¦ -A staff ¦ you have no account "staff" here ¦ leave out --account
            -q devel ¦ -q devel ¦ account physics may not use QOS "devel" ¦ use --account=course
            --reservation=workshop ¦ --reservation=workshop ¦ reservation "workshop" is for others ¦ use --account=course
            -a 0-2000%4 ¦ -a 0-2000%4 ¦ index 2000 is too high ¦ for the first 1001 tasks, use --array=0-1000%4
            -A course;-q devel;-a 1-20 ¦ -a 1-20 ¦ the array has 20 tasks, which is too many to queue ¦ for the first 10 tasks, use --array=1-10
            -A course;-q devel;-p accel;-G 4 ¦ -G 4 ¦ the job needs 4 GPUs, and QOS devel allows 2 GPUs at most ¦ use --gpus=2
            """)
    void oneFaultIsOneFindingOnItsDirective(String options, String marked, String message, String help) {
        Draft draft = Campus.script(options.split(";"));

        assertThat(draft.findings(SiteRules.ALL))
                .map(finding -> List.of(draft.marked(finding), finding.message(), finding.help()))
                .containsExactly(List.of(marked, message, help));
    }

    @Test
    void gpusThatNoNodeHasAreSpreadOverMore() {
        Draft draft = Campus.script("-p accel", "--gres=gpu:6 # all of them");
        Finding finding = draft.only(new TooManyGpus());

        assertThat(finding.label()).isEqualTo("counts GPUs on each node");
        assertThat(finding.notes()).containsExactly("the largest nodes, gpu[1-4], have 4 each");
        assertThat(finding.help()).isEqualTo("for 6 in all, use --nodes=2 --gres=gpu:3");
        assertThat(draft.fixed(finding)).contains("#SBATCH --gres=gpu:3 # all of them\n#SBATCH --nodes=2\n");
    }

    @Test
    void everyIndependentFaultIsFoundAtOnce() {
        Draft draft = Campus.script(
                "-p booster", "-G h100:1", "-t 9-0", "-A proj", "--mem=2T", "-w far1", "-x far2", "-c 99");

        assertThat(draft.findings(SiteRules.ALL))
                .map(draft::marked)
                .containsExactly(
                        "-A proj", "-w far1", "-x far2", "-G h100:1", "-p booster", "-c 99", "--mem=2T", "-t 9-0");
    }

    @Test
    void theOtherPartitionsThatWouldDoAreNamed() {
        assertThat(Campus.script("-G 1").only(new NoGpusInPartition()).notes())
                .containsExactly("there are GPUs in accel (p100), scavenge (p100, a100) and habana (gaudi2)");
        assertThat(Campus.script("-p accel", "-G 1", "-t 3-0")
                        .only(new TimeOverLimit())
                        .notes())
                .containsExactly("it fits as it is with --partition=scavenge");
    }

    @Test
    void aFindingSaysWhenItIsAboutAPartitionThatTheJobDidNotName() {
        assertThat(Campus.script("-p booster", "-t 9-0")
                        .only(new TimeOverLimit())
                        .notes())
                .containsExactly("this is with --partition=normal, which another finding offers");
    }

    @Test
    void onlyANameThatDiffersByCaseIsCorrectedUnasked() {
        assertThat(Campus.script("-p Accel").only(new UnknownPartition()).fix())
                .extracting(Fix::safe)
                .isEqualTo(true);
        assertThat(Campus.script("-p acel").only(new UnknownPartition()).fix())
                .extracting(Fix::safe)
                .isEqualTo(false);
    }

    @Test
    void anOptionThatIsLeftOutGoesFromEveryLine() {
        Draft draft = Campus.script("-A first", "-A second");

        assertThat(draft.fixed(draft.only(new UnknownAccount()))).isEqualTo("#!/bin/bash\ntrue\n");
    }

    @Test
    void aVariableIsBlamedForItsOwnValue() {
        Finding finding =
                Campus.script("-A physics").variable("SBATCH_ACCOUNT", "old").only(new UnknownAccount());

        assertThat(finding.place()).isEqualTo(new Place.Outside("$SBATCH_ACCOUNT", "--account=old"));
        assertThat(finding.notes()).anyMatch(note -> note.contains("--adapt"));
    }

    @Test
    void aPartitionThatWasGivenBadlyIsNotTakenForTheDefault() {
        assertThat(Campus.script("--partition=", "-G 1").findings(SiteRules.ALL))
                .isEmpty();
    }

    @Test
    void nothingIsSaidOfATargetThatIsUnknown() {
        assertThat(Draft.of("#SBATCH -p booster -G 99").findings(SiteRules.ALL)).isEmpty();
    }

    @Test
    void aShortDefaultTimeIsAWarning() {
        assertThat(Campus.script("-p scavenge").only(new ShortDefaultTime()).message())
                .isEqualTo("the job has no --time, so it is killed after 10 minutes");
        assertThat(Campus.script("-p scavenge", "-t 5").findings(new ShortDefaultTime()))
                .isEmpty();
        assertThat(Campus.script("-p accel").findings(new ShortDefaultTime())).isEmpty();
    }

    @Test
    void outputThatARequeueWouldEraseIsAWarning() {
        var rule = new RequeueErasesOutput();
        Draft draft = Campus.script("-p accel,scavenge");
        Finding finding = draft.only(rule);

        assertThat(draft.fixed(finding)).contains("#SBATCH --open-mode=append\n");
        assertThat(finding.fix()).extracting(Fix::safe).isEqualTo(true);
        assertThat(Campus.script("-p scavenge", "-o log").only(rule).fix())
                .extracting(Fix::safe)
                .isEqualTo(false);
        for (String harmless :
                List.of("--no-requeue", "--open-mode=append", "--open-mode=truncate", "-o /dev/null", "-p accel")) {
            assertThat(Campus.script("-p scavenge", harmless).findings(rule))
                    .as(harmless)
                    .isEmpty();
        }
    }
}

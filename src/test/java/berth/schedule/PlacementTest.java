package berth.schedule;

import static berth.schedule.Story.node;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Device;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Share;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
    private static final Node BOX = node("box", 16, 1, "a100", "a100", "a100", "a100");

    @Test
    void aTypeMatchesWholePartsOfAName() {
        var box = Story.on(node("box", 4, 1, "a100_sxm4", "a10"));
        assertThat(indices(box, box.submit("--gres=gpu:a10"))).containsExactly(1);
        assertThat(indices(box, box.submit("--gres=gpu:A100"))).containsExactly(0);
    }

    @Test
    void aJobSpreadsOverAsFewNodesAsWillDo() {
        var lab = Story.on(node("a", 4, 1, "t"), node("b", 4, 1, "t", "t"), node("c", 4, 1, "t", "t"));
        JobId first = lab.submit("--gpus=4");
        assertThat(lab.allocation(first).nodes()).containsExactly("b", "c");
        lab.finish(first);
        assertThat(lab.allocation(lab.submit("-n 6")).shares())
                .extracting(Share::tasks)
                .containsExactly(4, 2);
    }

    @Test
    void namedNodesAndFeaturesNarrowTheChoice() {
        var lab = Story.on(node("a", 4, 1, "old"), node("b", 4, 1, "old", "new"), node("c", 4, 1, "new"));
        assertThat(lab.allocation(lab.submit("-C old&new")).nodes()).containsExactly("b");
        assertThat(lab.allocation(lab.submit("-C (old|new) -x a,b")).nodes()).containsExactly("c");
        assertThat(lab.allocation(lab.submit("-w c -N 2")).nodes()).containsExactly("a", "c");
    }

    @Test
    void shardsSpreadEvenlyAndKeepAWholeGpuJobWaiting() {
        var box = Story.on(BOX);
        List<Integer> gpus = IntStream.range(0, 12)
                .mapToObj(_ -> indices(box, box.submit("--gres=shard:1")).getFirst())
                .toList();
        assertThat(gpus).containsExactly(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
        assertThat(box.why(box.submit("--gpus=1"))).isEqualTo("Resources");
    }

    @Test
    void onADiscoveredMachineAGpuBringsAFairPartInWholeCores() {
        var machine =
                Story.on(Story.site(node("mine", 10, 2, "t", "t", "t", "t")).withSimulated(false));
        Share share = machine.allocation(machine.submit("--gpus=1")).first();
        assertThat(share.cpus()).containsExactly(0, 10, 1, 11);
        assertThat(share.memory()).hasToString("20G");
        assertThat(machine.lastNotes()).singleElement().asString().startsWith("the job gets 4 CPUs and 20G of memory");

        share = machine.allocation(machine.submit("--gpus=1 -c 1 --mem=1G")).first();
        assertThat(share.cpus()).containsExactly(2, 12);
        assertThat(machine.lastNotes()).isEmpty();
        machine.submit("--gpus=2");
        assertThat(machine.waiting()).isEmpty();
    }

    @Test
    void withoutMultithreadingEachCpuIsACore() {
        var box = Story.on(node("box", 4, 2));
        assertThat(box.allocation(box.submit("-c 2 --hint=nomultithread"))
                        .first()
                        .cpus())
                .containsExactly(0, 4, 1, 5);
    }

    @Test
    void aJobThatNoLongerFitsHoldsUpNobody() {
        var box = Story.on(BOX);
        var first = box.submit("--gpus=1");
        var big = box.submit("--gpus=4");
        var small = box.submit("--gpus=1");
        box.replaceSite(Story.site(node("box", 16, 1, "a100", "a100")));
        assertThat(box.reason(big)).isEqualTo(new Reason.NoLongerFits());
        assertThat(box.running()).containsExactly(first, small);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--gpus=5",
                "--gres=gpu:h100",
                "-N 2",
                "-c 17",
                "-n 17",
                "--mem=129G",
                "-n 16 --mem-per-cpu=9G",
                "--gres=shard:5",
                "--gpus=2 --cpus-per-gpu=9"
            })
    void whatCanNeverFitIsRefusedWithWhatThereIs(String options) {
        assertThatThrownBy(() -> Story.on(BOX).submit(options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1 simulated node with 16 CPUs, 128G of memory and 4 GPUs (a100)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -p first --gpus=1       | it fits with --partition=all
            -p first -t 61          | --time=60
            -p gpu                  | all, first
            --gpus=1 -x box         | it fits without --exclude
            -C h100                 | choose from: a100
            -C A100                 | did you mean a100?
            -p first -C a100        | no node in partition first meets --constraint=a100
            -w nonesuch             | there is no node "nonesuch"
            --qos=fast              | choose from: normal
            -d afterok:99           | there is no job 99
            -n 999999 -c 60000 --mem-per-cpu=999T | the job needs
            """)
    void aRefusalNamesTheWayOut(String options, String message) {
        assertThatThrownBy(() -> Story.on(node("cpu", 4, 1), BOX).submit(options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(message);
    }

    private static List<Integer> indices(Story story, JobId job) {
        return story.allocation(job).first().devices().stream()
                .map(Device::index)
                .toList();
    }
}

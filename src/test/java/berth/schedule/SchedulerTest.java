package berth.schedule;

import static berth.schedule.Story.node;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Device;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Share;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulerTest {
    private static final Node BOX = node("box", 16, 1, "a100", "a100", "a100", "a100");

    @Test
    void smallJobsDoNotStarveALargeOne() {
        var box = Story.rehearsing(BOX);
        var training = box.submit("--gpus=3");
        var big = box.submit("--gpus=4");
        var small = box.submit("--gpus=1");

        assertThat(box.reason(big)).isEqualTo(new Reason.Shortage(List.of(new Reason.Lack("4 GPUs", "1"))));
        assertThat(box.reason(small)).isEqualTo(new Reason.Behind(big));
        box.finish(training);
        assertThat(box.running()).containsExactly(big);
    }

    @Test
    void aWaitingJobHoldsUpOnlyItsOwnNodes() {
        var lab = Story.rehearsing(BOX, node("spare", 4, 1));
        lab.submit("-p first --gpus=4");
        lab.submit("-p first --gpus=1");
        assertThat(lab.allocation(lab.submit("-n 1")).nodes()).containsExactly("spare");
    }

    @Test
    void aTypeMatchesWholePartsOfAName() {
        var box = Story.rehearsing(node("box", 4, 1, "a100_sxm4", "a10"));
        assertThat(box.allocation(box.submit("--gres=gpu:a10")).first().devices())
                .extracting(Device::index)
                .containsExactly(1);
        assertThat(box.allocation(box.submit("--gres=gpu:A100")).first().devices())
                .extracting(Device::index)
                .containsExactly(0);
    }

    @Test
    void aJobSpreadsOverAsFewNodesAsWillDo() {
        var lab = Story.rehearsing(node("a", 4, 1, "t"), node("b", 4, 1, "t", "t"), node("c", 4, 1, "t", "t"));
        assertThat(lab.allocation(lab.submit("--gpus=4")).nodes()).containsExactly("b", "c");
        assertThat(lab.allocation(lab.submit("-n 6")).shares())
                .extracting(Share::tasks)
                .containsExactly(4, 2);
    }

    @Test
    void onADiscoveredMachineAGpuBringsAFairPartInWholeCores() {
        var machine = Story.onDiscovered(node("mine", 10, 2, "t", "t", "t", "t"));
        Share share = machine.allocation(machine.submit("--gpus=1")).first();
        assertThat(share.cpus()).containsExactly(0, 1, 10, 11);
        assertThat(share.memory()).hasToString("20G");
        assertThat(machine.lastNotes()).singleElement().asString().startsWith("the job gets 4 CPUs and 20G of memory");

        share = machine.allocation(machine.submit("--gpus=1 -c 1 --mem=1G")).first();
        assertThat(share.cpus()).containsExactly(2, 12);
        assertThat(machine.lastNotes()).isEmpty();

        machine.submit("--gpus=2");
        assertThat(machine.waiting()).isEmpty();
    }

    @Test
    void aJobThatNoLongerFitsHoldsUpNobody() {
        var box = Story.rehearsing(BOX);
        var first = box.submit("--gpus=1");
        var big = box.submit("--gpus=4");
        var small = box.submit("--gpus=1");
        box.replaceNodes(node("box", 16, 1, "a100", "a100"));
        assertThat(box.reason(big)).isEqualTo(new Reason.NoLongerFits());
        assertThat(box.running()).containsExactly(first, small);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--gpus=5", "--gres=gpu:h100", "-N 2", "-c 17", "-n 17", "--mem=129G", "-n 16 --mem-per-cpu=9G"})
    void whatCanNeverFitIsRefusedWithWhatThereIs(String options) {
        assertThatThrownBy(() -> Story.rehearsing(BOX).submit(options))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("1 simulated node with 16 CPUs, 128G of memory and 4 GPUs (a100)");
    }

    @Test
    void aRefusalNamesTheWayOut() {
        var lab = Story.rehearsing(node("cpu", 4, 1), BOX);
        assertThatThrownBy(() -> lab.submit("-p first --gpus=1")).hasMessageContaining("it fits with --partition=all");
        assertThatThrownBy(() -> lab.submit("-p first -t 61")).hasMessageContaining("--time=60");
        assertThatThrownBy(() -> lab.submit("-p gpu")).hasMessageContaining("all, first");
        assertThatThrownBy(() -> lab.submit("-n 999999 -c 999999 --mem-per-cpu=999T"))
                .isInstanceOf(Refusal.class);
    }

    /** The story checks after every step that nothing is held twice, and that each job got what it asked for. */
    @Property(seed = "1", tries = 200)
    void everyAcceptedJobRunsOnceSubmissionsStop(@ForAll long seed) {
        var random = new Random(seed);
        var lab = random.nextInt(4) == 0
                ? Story.onDiscovered(node("mine", 6, 2, "a", "a", "b", "b"))
                : Story.rehearsing(node("x", 8, 1, "a", "a", "b"), node("y", 4, 2, "a", "a"), node("z", 2, 1));
        for (int step = 0; step < 40; step++) {
            if (random.nextInt(3) == 0 && !lab.running().isEmpty()) {
                lab.finish(lab.running().get(random.nextInt(lab.running().size())));
            }
            try {
                lab.submit(randomOptions(random));
            } catch (Problem refused) {
                assertThat(refused.getMessage()).isNotBlank();
            }
        }
        while (!lab.running().isEmpty()) {
            lab.finish(lab.running().getFirst());
        }
        assertThat(lab.waiting()).isEmpty();
    }

    private static String randomOptions(Random random) {
        return Stream.of(
                        "-N#",
                        "-N1-#",
                        "-n#",
                        "-c#",
                        "--ntasks-per-node=#",
                        "--gpus=#",
                        "--gres=gpu:#",
                        "--gres=gpu:b",
                        "--mem=#0G",
                        "--mem=0",
                        "--mem-per-cpu=#G",
                        "-pfirst")
                .filter(_ -> random.nextInt(5) == 0)
                .map(option -> option.replace("#", Integer.toString(1 + random.nextInt(3))))
                .collect(joining(" "));
    }
}

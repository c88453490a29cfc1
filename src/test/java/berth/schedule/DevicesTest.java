package berth.schedule;

import static berth.schedule.Story.node;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Device;
import berth.model.Features;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Reason;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicesTest {
    private static final List<List<Integer>> GAUDI_GROUPS = List.of(
            List.of(0, 1),
            List.of(2, 3),
            List.of(4, 5),
            List.of(6, 7),
            List.of(0, 1, 2, 3),
            List.of(4, 5, 6, 7),
            List.of(0, 1, 2, 3, 4, 5, 6, 7));

    @Test
    void aConstraintPicksAmongUnlikeGpus() {
        var box = Story.on(unlike());

        assertThat(gpus(box, box.submit("--gpus=1 --constraint=cc8.0"))).containsExactly(1);
        assertThat(gpus(box, box.submit("--gpus=1 --constraint=vram80g"))).containsExactly(2);
        JobId another = box.submit("--gpus=1 --constraint=vram17g");
        assertThat(box.reason(another)).isEqualTo(new Reason.Shortage(List.of(new Reason.Lack("1 GPU", "0"))));
        assertThat(gpus(box, box.submit("--gpus=1 --constraint=cc7.0&vram16g"))).containsExactly(0);
    }

    @ParameterizedTest
    @CsvSource({"15360, 16", "40960, 40", "46068, 48", "81559, 80", "143771, 141", "4864, 5", "36864, 36"})
    void aCardHasTheMemoryThatItIsSoldWithAndNoMore(long mebibytes, int sold) {
        assertThat(Features.has(gpu(0, 80, mebibytes), "vram" + sold + "g")).isTrue();
        assertThat(Features.has(gpu(0, 80, mebibytes), "vram" + (sold + 1) + "g"))
                .isFalse();
    }

    @Test
    void aConstraintPicksTheGpuOfAShard() {
        var box = Story.on(unlike());
        assertThat(gpus(box, box.submit("--gres=shard:1 --constraint=nvlink"))).containsExactly(2);
    }

    @Test
    void whatNoGpuHasIsRefusedWithWhatThereIs() {
        var box = Story.on(unlike());

        assertThatThrownBy(() -> box.submit("--gpus=1 --constraint=cc10.0"))
                .hasMessageContaining("cc9.0")
                .hasMessageContaining("vram80g");
        assertThatThrownBy(() -> box.submit("--gpus=2 --constraint=cc9.0"))
                .hasMessageContaining("it fits without --constraint");
    }

    @Test
    void aNodeListsEveryLowerCapabilityAndSize() {
        assertThat(String.join(",", unlike().allFeatures()))
                .isEqualTo("nvlink,cc5.0,cc6.0,cc6.1,cc7.0,cc7.5,cc8.0,cc8.6,cc8.9,cc9.0,"
                        + "vram8g,vram12g,vram16g,vram24g,vram32g,vram40g,vram48g,vram64g,vram80g");
    }

    @Test
    void aJobGetsOneMakersGpusAndWholeOnesBeforeInstances() {
        var box = Story.on(with(
                Device.of("MIG-a", 0, "1g.10gb", Device.Maker.NVIDIA),
                Device.of("GPU-b", 1, "h100", Device.Maker.NVIDIA),
                Device.of("c", 2, "mi210", Device.Maker.AMD),
                Device.of("d", 3, "mi210", Device.Maker.AMD)));

        assertThatThrownBy(() -> box.submit("--gpus=3")).hasMessageContaining("all of one maker");
        assertThat(gpus(box, box.submit("--gpus=2"))).containsExactly(2, 3);
        assertThat(gpus(box, box.submit("--gpus=1"))).containsExactly(1);
        assertThat(gpus(box, box.submit("--gpus=1"))).containsExactly(0);
    }

    @Test
    void gaudiCardsGoOutInGroupsAndSmallJobsKeepLargeGroupsWhole() {
        var box = Story.on(gaudi("box"));
        JobId first = box.submit("--gpus=1");
        JobId pair = box.submit("--gpus=2");
        JobId four = box.submit("--gpus=4");

        assertThat(gpus(box, first)).containsExactly(0);
        assertThat(gpus(box, pair)).containsExactly(2, 3);
        assertThat(gpus(box, four)).containsExactly(4, 5, 6, 7);
        box.finish(first);
        box.finish(pair);
        JobId second = box.submit("--gpus=1");
        JobId third = box.submit("--gpus=1");
        box.finish(four);
        box.finish(second);
        assertThat(gpus(box, third)).containsExactly(1);
        assertThat(gpus(box, box.submit("--gpus=1"))).containsExactly(0);

        assertThatThrownBy(() -> box.submit("--gpus=3")).hasMessageContaining("1, 2, 4 or 8 cards");
    }

    @Test
    void twoFreeGaudiCardsThatAreNotAPairAreNotGivenAsOne() {
        var box = Story.on(gaudi("box"));
        List<JobId> singles =
                IntStream.range(0, 8).mapToObj(_ -> box.submit("--gpus=1")).toList();
        JobId pair = box.submit("--gpus=2");

        box.finish(singles.get(1));
        box.finish(singles.get(2));
        assertThat(box.waiting()).containsExactly(pair);

        box.finish(singles.get(3));
        assertThat(gpus(box, pair)).containsExactly(2, 3);
    }

    @ParameterizedTest
    @CsvSource({
        "-N2 --gpus=8, 4 4",
        "-n8 -N2 --gpus-per-task=1, 4 4",
        "--gpus=12, 8 4",
        "-N2 --gpus=6 --ntasks-per-gpu=1, 4 2"
    })
    void gaudiCardsAreDividedAmongNodesInGroups(String options, String counts) {
        var site = Story.on(gaudi("a"), gaudi("b"));
        assertThat(site.allocation(site.submit(options)).shares().stream()
                        .map(share -> "" + share.devices().size())
                        .collect(joining(" ")))
                .isEqualTo(counts);
    }

    @Property(tries = 60, seed = "4")
    void everyGaudiJobGetsASupportedGroupAndAllRunInTheEnd(
            @ForAll @Size(max = 25) List<@IntRange(max = 15) Integer> kinds) {
        var box = Story.on(gaudi("box"));
        List<JobId> jobs = kinds.stream()
                .map(kind -> box.submit("--gpus=" + (1 << kind % 4) + " --time=" + (1 + kind)))
                .toList();
        box.advance(16 * 25);

        assertThat(box.waiting()).isEmpty();
        assertThat(jobs.stream().map(job -> gpus(box, job)))
                .allMatch(cards -> cards.size() == 1 || GAUDI_GROUPS.contains(cards));
    }

    @Test
    void aGpuThatIsOutOfServiceHoldsUpOnlyTheJobsThatNeedIt() {
        var box = Story.on(node("box", 8, 1, "a100", "a100"));
        Outage outsider = outage(Outage.Cause.OCCUPIED);
        box.keep(upkeep -> upkeep.withOutages(List.of(outsider)));
        JobId both = box.submit("--gpus=2");
        JobId one = box.submit("--gpus=1");

        assertThat(box.reason(both))
                .isEqualTo(new Reason.DevicesOut(List.of(new Reason.DevicesOut.Missing(0, outsider))));
        assertThat(gpus(box, one)).containsExactly(1);

        box.finish(one);
        box.keep(upkeep -> upkeep.withOutages(List.of()));
        assertThat(box.running()).containsExactly(both);
    }

    @Test
    void aWholeNodeComesWithoutADrainedGpuButWaitsForOneThatIsBeingChecked() {
        var box = Story.on(node("box", 8, 1, "a100", "a100"));
        box.keep(upkeep -> upkeep.withOutages(List.of(outage(Outage.Cause.UNCHECKED))));
        JobId whole = box.submit("--exclusive");

        assertThat(box.why(whole)).isEqualTo("Resources");
        assertThat(box.forecast()).containsEntry(whole, 0L);

        box.keep(upkeep -> upkeep.withOutages(List.of(outage(Outage.Cause.DRAINED))));
        assertThat(gpus(box, whole)).containsExactly(1);
    }

    @Test
    void aGpuThatIsRenumberedStaysWithItsJob() {
        Node before = node("box", 8, 1, "a100", "a100");
        var box = Story.on(before);
        JobId first = box.submit("--gpus=1");
        JobId second = box.submit("--gpus=1");
        box.finish(first);

        box.replaceSite(Story.site(
                before.withDevices(List.of(before.devices().get(1).withIndex(0).withNumber(0)))));
        JobId third = box.submit("--gpus=1");

        assertThat(box.running()).containsExactly(second);
        assertThat(box.why(third)).isEqualTo("Resources");
    }

    private static Outage outage(Outage.Cause cause) {
        return new Outage("box", "box-0", cause, "a reason", Story.BEGINNING);
    }

    /** With the sizes that the drivers report for cards sold as 16, 40 and 80 GB. */
    private static Node unlike() {
        return with(gpu(0, 75, 15360), gpu(1, 80, 40960), gpu(2, 90, 81559).withFeatures(List.of("nvlink")));
    }

    private static Device gpu(int index, int capability, long mebibytes) {
        return Device.of("GPU-" + index, index, null, Device.Maker.NVIDIA)
                .withCapability(capability)
                .withMemory(new Memory(mebibytes));
    }

    private static Node gaudi(String name) {
        return node(name, 32, 1)
                .withDevices(IntStream.range(0, 8)
                        .mapToObj(i -> Device.of(name + i, i, "gaudi2", Device.Maker.GAUDI))
                        .toList());
    }

    private static Node with(Device... devices) {
        return node("box", 8, 1).withDevices(List.of(devices));
    }

    private static List<Integer> gpus(Story story, JobId job) {
        return story.allocation(job).first().devices().stream()
                .map(Device::index)
                .toList();
    }
}

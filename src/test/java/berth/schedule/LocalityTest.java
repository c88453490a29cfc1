package berth.schedule;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.CpuLists;
import berth.model.Device;
import berth.model.JobId;
import berth.model.Outage;
import berth.model.Share;
import berth.site.SiteFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalityTest {
    private static final String PAIRS =
            "gpus = 4\nlinks = [{ kind = 'nvlink', groups = ['0,2', '1,3'], width = 12 }]\nnuma_nodes = 1";
    private static final String QUADS = "gpus = 8\nlinks = [{ kind = 'xelink', groups = ['0-3', '4-7'] }]";

    /** As a DGX A100: every other one of eight NUMA nodes has two GPUs under a switch, and NVSwitch joins all. */
    private static final String DGX = """
            gpus = 8
            numa_nodes = 8
            gpu_numa_nodes = [3, 3, 1, 1, 7, 7, 5, 5]
            pcie_switches = ['0-1', '2-3', '4-5', '6-7']
            links = [{ kind = 'nvlink', width = 12 }]
            """;

    @TempDir
    Path folder;

    private Story story;

    @Test
    void aJobGetsLinkedGpusAndSinglesShareOnePair() {
        on("box", PAIRS);
        JobId first = story.submit("--gpus=1");
        assertThat(got(first)).isEqualTo("box GPUs 0 CPUs 0");
        assertThat(got("--gpus=1")).startsWith("box GPUs 2 ");
        story.finish(first);
        assertThat(got("--gpus=2")).startsWith("box GPUs 1,3 ");
    }

    @Test
    void aJobTakesUnlinkedGpusRatherThanWait() {
        on("box", PAIRS);
        List<JobId> singles =
                Stream.generate(() -> story.submit("--gpus=1")).limit(4).toList();
        JobId pair = story.submit("--gpus=2");
        story.finish(singles.get(0));
        story.finish(singles.get(2));
        assertThat(got(pair)).startsWith("box GPUs 0-1 ");
    }

    @Test
    void theWidestLinkWins() {
        on("box", """
                gpus = 4
                links = [{ kind = 'xgmi', groups = ['0-1', '2-3'], width = 1 }, { kind = 'xgmi', groups = ['1-2'], width = 4 }]
                """);
        assertThat(got("--gpus=2 -c2")).isEqualTo("box GPUs 1-2 CPUs 0,16");
    }

    @Test
    void withoutLinksASwitchComesFirstThenADomainThenASocket() {
        on("box", "gpus = 7\nnuma_nodes = 4\ngpu_numa_nodes = [0, 2, 1, 3, 3, 0, 3]\npcie_switches = ['4,6']");
        assertThat(got("--gpus=2")).startsWith("box GPUs 4,6 ");
        assertThat(got("--gpus=2")).startsWith("box GPUs 0,5 ");
        assertThat(got("--gpus=2")).startsWith("box GPUs 1,3 ");
    }

    @Test
    void aLinkedGroupStaysWholeWhileABrokenOneWillDo() {
        on("box", QUADS + "\npcie_switches = ['4-5']");
        story.keep(upkeep -> upkeep.withOutages(
                List.of(new Outage("box", "simulated-box-0", Outage.Cause.DRAINED, "lent", Story.BEGINNING))));
        assertThat(got("--gpus=2")).startsWith("box GPUs 1-2 ");
        assertThat(got("--gpus=4")).startsWith("box GPUs 4-7 ");
    }

    @Test
    void coresComeFromEachGpusDomainAndThenFromTheNearestThatNoGpuNeeds() {
        on("box", DGX);
        assertThat(got("--gpus=2 -c6")).isEqualTo("box GPUs 0,2 CPUs 4-6,12-14");
        assertThat(got("--gpus=1 -c7")).isEqualTo("box GPUs 4 CPUs 16-18,28-31");
    }

    @Test
    void aGroupIsBrokenWhenOnlyItHasCoresNearby() {
        on("box", QUADS);
        assertThat(got("--gpus=1 -c14")).isEqualTo("box GPUs 0 CPUs 0-13");
        assertThat(got("--gpus=1 -c2")).isEqualTo("box GPUs 1 CPUs 14-15");
        assertThat(got("--gpus=1 -c2")).isEqualTo("box GPUs 4 CPUs 16-17");
    }

    @Test
    void aGpuOnADomainWithoutCoresGetsOthers() {
        on("box", "gpus = 2\nnuma_nodes = [16, 16, 0]\ngpu_numa_nodes = [2, 0]");
        assertThat(got("--gpus=1 -c2")).isEqualTo("box GPUs 0 CPUs 16-17");
    }

    @Test
    void aJobWithoutGpusKeepsClearOfTheirCores() {
        on("box", "gpus = 2\ngpu_numa_nodes = [0, 0]");
        assertThat(got("-c12")).isEqualTo("box CPUs 16-27");
        assertThat(got("--gpus=2 -c16")).isEqualTo("box GPUs 0-1 CPUs 0-15");
    }

    @Test
    void whereAllCoresHaveGpusItLeavesSomeForEachAndKeepsASmallTaskTogether() {
        on("box", "gpus = 4");
        assertThat(got("-n2 -c4")).isEqualTo("box CPUs 0-3,16-19");
        assertThat(got("-c20")).isEqualTo("box CPUs 4-13,20-29");
        assertThat(Stream.generate(() -> got("--gpus=1")).limit(4))
                .containsExactly(
                        "box GPUs 0 CPUs 14", "box GPUs 1 CPUs 15", "box GPUs 2 CPUs 30", "box GPUs 3 CPUs 31");
    }

    @Test
    void aShardsCoresAreNearItsGpu() {
        on("box", "gpus = 2\nshards_per_gpu = 2");
        story.submit("--gres=shard:1");
        assertThat(got("--gres=shard:1 -c2")).isEqualTo("box GPUs 1 CPUs 16-17");
    }

    @Test
    void amongEqualGaudiGroupsTheOneWithCoresIsTaken() {
        on("box", "gpus = 8\ngpu_vendor = 'gaudi'\ngpu_numa_nodes = [0, 0, 0, 0, 1, 1, 1, 1]\nnuma_nodes = [4, 28]");
        assertThat(got("--gpus=2 -c8")).isEqualTo("box GPUs 4-5 CPUs 4-11");
        assertThat(got("--gpus=2 -c20")).isEqualTo("box GPUs 6-7 CPUs 12-31");
        assertThat(got("--gpus=4")).isEqualTo("box GPUs 0-3 CPUs 0");
    }

    @Test
    void aNodeWithLinksGoesToTheJobThatCanUseThem() {
        on("a", PAIRS, "b", "gpus = 4", "c", "");
        assertThat(got("--gpus=1")).startsWith("b ");
        assertThat(got("--gpus=2")).startsWith("a ");
        assertThat(got("-c2")).startsWith("c ");
    }

    @Test
    void aSingleFillsABrokenPairOnAnotherNode() {
        on("a", PAIRS, "b", PAIRS);
        story.submit("-w a --gpus=2 -c20");
        story.submit("-w b --gpus=1");
        assertThat(got("--gpus=1")).startsWith("b GPUs 2 ");
    }

    @Test
    void aJobOfSeveralNodesGetsThoseWithLinksButWeightComesFirst() {
        on("a", "gpus = 4", "b", PAIRS, "c", PAIRS + "\nweight = 2", "d", PAIRS);
        assertThat(story.allocation(story.submit("-N2 --gres=gpu:2")).nodes()).containsExactly("b", "d");
        assertThat(story.allocation(story.submit("-N3 --gres=gpu:2")).nodes()).containsExactly("a", "b", "d");
    }

    @Test
    void aWaitingJobDoesNotClaimAFreeGpuForItsLinks() {
        on("box", PAIRS);
        story.submit("--gpus=3 --time=10");
        story.submit("--gpus=3 --time=10");
        assertThat(got("--gpus=1 --time=600")).startsWith("box GPUs 3 ");
    }

    @Test
    void manyIrregularGpusStillGiveALinkedGroup() {
        String ring = IntStream.range(0, 48)
                .mapToObj(gpu -> "'%d,%d'".formatted(gpu, (gpu + 5) % 48))
                .collect(joining(", "));
        on("box", "gpus = 56\nlinks = [{ kind = 'nvlink', groups = [%s, '48-55'] }]".formatted(ring));
        assertThat(got("--gpus=8")).startsWith("box GPUs 48-55 ");
    }

    @Test
    void enforcedBindingWaitsForNearCoresAndRefusesWhatNeverHasThem() {
        on("box", "gpus = 2");
        assertThatThrownBy(() -> story.submit("--gpus=1 -c17 --gres-flags=enforce-binding"))
                .hasMessageContaining("it fits without --gres-flags=enforce-binding");
        JobId filler = story.submit("-n20");
        JobId bound = story.submit("--gpus=1 -c8 --gres-flags=enforce-binding");
        assertThat(story.why(bound)).isEqualTo("Resources");
        story.finish(filler);
        assertThat(got(bound)).isEqualTo("box GPUs 0 CPUs 0-7");
    }

    @Test
    void enforcedBindingGivesUpALinkForCores() {
        on("box", "gpus = 4\nlinks = [{ kind = 'nvlink', groups = ['0-1', '2-3'] }]");
        assertThat(got("--gpus=2 -c20 --gres-flags=enforce-binding")).isEqualTo("box GPUs 0,2 CPUs 0-9,16-25");
    }

    /** Names, each followed by its keys. Every node has 32 CPUs in two sockets. */
    private void on(String... nodes) {
        var text = new StringBuilder("version = 1\n");
        for (int i = 0; i < nodes.length; i += 2) {
            text.append("[[nodes]]\nnames = '%s'\ncpus = 32\nsockets = 2\nmemory = '64G'\n%s\n"
                    .formatted(nodes[i], nodes[i + 1]));
        }
        try {
            story = Story.on(SiteFile.read(Files.writeString(folder.resolve("site.toml"), text)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String got(String options) {
        return got(story.submit(options));
    }

    private String got(JobId job) {
        Share share = story.allocation(job).first();
        String gpus =
                CpuLists.format(share.devices().stream().map(Device::index).toList());
        return share.node() + (gpus.isEmpty() ? "" : " GPUs " + gpus) + " CPUs " + CpuLists.format(share.cpus());
    }
}

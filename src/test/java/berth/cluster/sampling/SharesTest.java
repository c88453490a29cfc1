package berth.cluster.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Card;
import berth.model.Device;
import berth.model.JobId;
import berth.model.Memory;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a job holds on each node, from what Slurm tells its processes. */
class SharesTest {
    @Test
    void gpusArePickedByTheirNumberWhereTheJobSeesOthers() {
        assertThat(own("3,1", "1,3", cards("a", "b", "c", "d"))).containsExactly("1=b", "3=d");
    }

    @Test
    void underACgroupAllThatItSeesAreItsOwn() {
        assertThat(own("2,3", "0,1", cards("c", "d"))).containsExactly("2=c", "3=d");
    }

    @Test
    void migInstancesArePickedByTheirIds() {
        assertThat(own("0", "MIG-b", cards("MIG-a", "MIG-b"))).containsExactly("0=MIG-b");
        assertThat(own("0", "0", cards("MIG-a", "MIG-b"))).isEmpty();
    }

    @Test
    void gaudiCardsArePickedByTheirFiles() {
        List<Card> cards = IntStream.range(0, 2)
                .mapToObj(module -> Card.of(
                                Device.of("module" + module, module, null, Device.Maker.GAUDI), "Gaudi2", "test")
                        .withFiles(List.of("/dev/accel/accel" + (1 - module))))
                .toList();
        assertThat(own("1", "", cards)).containsExactly("1=module0");
    }

    @Test
    void noneIsGuessedAt() {
        assertThat(own("1,4", "0,1", cards("a", "b", "c"))).isEmpty();
        assertThat(own("", "0", cards("a"))).isEmpty();
    }

    @Test
    void theOtherNodesGetAStepForEachKindOfShare() {
        var post = new Post("7", new JobId(7), 0, "n1", Instant.EPOCH, 1, Memory.NONE, 2, 0, null);
        String details = """
                JobId=8 JobName=another part
                     Nodes=x1 CPU_IDs=0 Mem=4096 GRES=gpu:2(IDX:0-1)
                JobId=7 JobName=train
                   JOB_GRES=gpu:a100:9
                     Nodes=n[1-2] CPU_IDs=0-1,12 Mem=4096 GRES=gpu:a100:2(IDX:0,3)
                     Nodes=n3 CPU_IDs=0 Mem=1024 GRES=gpu:1g.5gb:1(IDX:0),nic:1(CNT:1),gpu:v100:1(IDX:1)
                     Nodes=n4 CPU_IDs=0 Mem=0 GRES=shard:3(3/8,0/8)
                     Nodes=n5 CPU_IDs=0 Mem=600 GRES=
                     Nodes=n6 CPU_IDs=0 Mem=100 GRES=gpu:2(IDX:0-1)
                """;
        assertThat(OtherNodes.groups(details, post))
                .containsExactly(
                        new OtherNodes.Group("gpu:2", List.of("n2", "n3"), new Memory(1024)),
                        new OtherNodes.Group("shard:3", List.of("n4"), Memory.NONE),
                        new OtherNodes.Group("none", List.of("n5"), new Memory(600)));
    }

    private static List<Card> cards(String... ids) {
        return IntStream.range(0, ids.length)
                .mapToObj(index -> Card.of(Device.of(ids[index], index, null, Device.Maker.NVIDIA), "A100", "test"))
                .toList();
    }

    private static List<String> own(String indices, String mask, List<Card> seen) {
        return OwnGpus.of(indices, mask).among(seen).stream()
                .map(card -> card.device().index() + "=" + card.id())
                .toList();
    }
}

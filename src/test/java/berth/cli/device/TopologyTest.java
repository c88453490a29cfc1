package berth.cli.device;

import static berth.cli.device.MadeUp.mig;
import static berth.cli.device.MadeUp.nvidia;
import static berth.cli.device.MadeUp.roster;
import static berth.cli.device.MadeUp.twoTiles;
import static org.assertj.core.api.Assertions.assertThat;

import berth.device.Card.Link;
import berth.model.Fabric;
import berth.view.text.Screen;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
    private static String text(MadeUp... devices) {
        return new TopologyView(roster(devices)).text(Screen.PLAIN);
    }

    @Test
    void xeLinksAreShownByTileWithALegendOfWhatAppears() {
        String second = twoTiles(1).entry().card().id();
        MadeUp first = twoTiles(0)
                .at(0)
                .linked(new Link(second, Fabric.XELINK, 16, 0, 1), new Link(second, Fabric.XELINK, 16, 1, 0));
        String id = first.entry().card().id();
        MadeUp other =
                twoTiles(1).at(1).linked(new Link(id, Fabric.XELINK, 16, 1, 0), new Link(id, Fabric.XELINK, 16, 0, 1));

        assertThat(text(first, other)).isEqualTo("""
                DEV  0.0   0.1   1.0   1.1   NUMA  CPUS
                0.0  X     CARD  XL*   XL16  0     0-1
                0.1  CARD  X     XL16  XL*   0     0-1
                1.0  XL*   XL16  X     CARD  1     2-3
                1.1  XL16  XL*   CARD  X     1     2-3

                X     itself
                CARD  parts of one card: tiles, MIG instances or partitions
                XL    Xe Link; the number counts the lanes
                XL*   Xe Link, by way of another tile
                """);
    }

    @Test
    void aLinkThatOneEndTellsOfShowsBothWaysAndInstancesShareTheirCard() {
        MadeUp linked = nvidia(0).linked(new Link("GPU-1abc", Fabric.NVLINK, 12, null, null));

        assertThat(text(linked, nvidia(1), mig(2), mig(3))).startsWith("""
                DEV  0     1     2     3     NUMA  CPUS
                0    X     NV12  -     -     -     -
                1    NV12  X     -     -     -     -
                2    -     -     X     CARD  -     -
                3    -     -     CARD  X     -     -
                """);
    }

    @Test
    void eachNodeHasItsOwnMatrix() {
        assertThat(text(nvidia(0).on("a"), nvidia(0).on("b")))
                .startsWith("node a\nDEV  0  NUMA  CPUS\n0    X  -     -\n\nnode b\n");
    }

    @ParameterizedTest
    @CsvSource({
        "0, root port up low1, 0, root port up low2, PIX",
        "0, root port up low1 up2 low3, 0, root port up low2, PXB",
        "0, root port1, 0, root port2, PHB",
        "0, root1 port1, 0, root2 port2, NODE",
        " , root1 port1,  , root2 port2, NODE",
        "0, root1 port1, 1, root2 port2, SYS",
        "0, root1 port1,  , root2 port2, -",
    })
    void pcieRoutesFollowFromTheBridgesAboveEachCard(
            Integer numa, String bridges, Integer otherNuma, String otherBridges, String sign) {
        var one = new Route.End(nvidia(0).at(numa, bridges.split(" ")).entry().card(), null);
        var other = new Route.End(
                nvidia(1).at(otherNuma, otherBridges.split(" ")).entry().card(), null);

        assertThat(Route.between(one, other).sign()).isEqualTo(sign);
        assertThat(Route.between(other, one).sign()).isEqualTo(sign);
    }
}

package berth.device;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.SysfsTree;
import berth.model.Core;
import berth.model.Text;
import berth.model.Topology;
import berth.os.Machine;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** What berth reads from sysfs is what hwloc reads from it. */
class HwlocTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @BeforeEach
    void hwloc() {
        lab.needProgram("lstopo-no-graphics");
    }

    static Stream<Arguments> shapes() {
        return Stream.of(
                shape("DGX A100", SysfsTree::dgxA100, List.of(3, 3, 1, 1, 7, 7, 5, 5), 1),
                shape("Max 1550", SysfsTree::max1550, List.of(0, 0, 1, 1), 2),
                shape("Gaudi 2", SysfsTree::gaudi2, List.of(0, 0, 0, 0, 1, 1, 1, 1), 1),
                shape("MI250X", SysfsTree::mi250x, List.of(3, 3, 1, 1, 0, 0, 2, 2), 1));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void onAMadeUpMachine(Function<Path, SysfsTree> shape, List<Integer> homes, int tiles) throws Exception {
        Path root = shape.apply(lab.folder()).root();
        Document hwloc = lstopo("HWLOC_FSROOT=$PWD HWLOC_COMPONENTS=-x86");
        agree(new Machine(root), hwloc);

        List<SysfsDevice> found = SysfsDevice.all(root, Map.of());
        assertThat(found).extracting(each -> each.slot(root).domain()).isEqualTo(homes);
        assertThat(found).extracting(each -> each.device().tiles()).containsOnly(tiles);
        assertThat(found.stream()
                        .collect(Collectors.toMap(
                                SysfsDevice::busId,
                                each -> List.of(each.slot(root).domain()))))
                .isEqualTo(objects(hwloc, "PCIDev")
                        .collect(
                                Collectors.toMap(device -> device.getAttribute("pci_busid"), HwlocTest::domainsAbove)));
    }

    @Test
    void onThisMachine() throws Exception {
        agree(Machine.THIS, lstopo(""));
    }

    private static void agree(Machine machine, Document hwloc) {
        Topology topology = machine.topology();
        List<Integer> allowed = machine.cpusOf("self");
        assertThat(machine.allowedCores())
                .extracting(Core::cpus)
                .containsExactlyInAnyOrderElementsOf(objects(hwloc, "Core")
                        .map(core -> members(core, "cpuset").stream()
                                .filter(allowed::contains)
                                .toList())
                        .filter(cpus -> !cpus.isEmpty())
                        .toList());
        assertThat(topology.sockets().stream().collect(Collectors.toMap(Topology.Socket::id, Topology.Socket::cpus)))
                .isEqualTo(cpusByIndex(hwloc, "Package"));
        assertThat(topology.domains().stream().collect(Collectors.toMap(Topology.Domain::id, Topology.Domain::cpus)))
                .isEqualTo(cpusByIndex(hwloc, "NUMANode"));
        if (topology.domains().size() > 1) {
            assertThat(topology.domains().stream().flatMap(domain -> domain.distances().stream()))
                    .isEqualTo(elements(hwloc.getElementsByTagName("u64values"))
                            .flatMap(values -> Text.words(values.getTextContent(), ' ').stream())
                            .map(Integer::valueOf)
                            .toList());
        }
    }

    private Document lstopo(String variables) throws Exception {
        String xml = lab.out(variables + " lstopo-no-graphics --disallowed --whole-io --of xml - | grep -v DOCTYPE");
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new InputSource(new StringReader(xml)));
    }

    private static Map<Integer, List<Integer>> cpusByIndex(Document hwloc, String type) {
        return objects(hwloc, type)
                .collect(Collectors.toMap(
                        each -> Integer.valueOf(each.getAttribute("os_index")), each -> members(each, "cpuset")));
    }

    private static List<Integer> domainsAbove(Element object) {
        return object.hasAttribute("nodeset")
                ? members(object, "nodeset")
                : domainsAbove((Element) object.getParentNode());
    }

    /** hwloc writes a set as "0x0000ffff,,0x0", the highest word first. */
    private static List<Integer> members(Element object, String set) {
        BigInteger mask = BigInteger.ZERO;
        for (String word : Text.split(object.getAttribute(set), ',')) {
            mask = mask.shiftLeft(32).or(new BigInteger("0" + word.replace("0x", ""), 16));
        }
        return IntStream.range(0, mask.bitLength())
                .filter(mask::testBit)
                .boxed()
                .toList();
    }

    private static Stream<Element> objects(Document hwloc, String type) {
        return elements(hwloc.getElementsByTagName("object"))
                .filter(each -> each.getAttribute("type").equals(type));
    }

    private static Stream<Element> elements(NodeList nodes) {
        return IntStream.range(0, nodes.getLength()).mapToObj(i -> (Element) nodes.item(i));
    }

    private static Arguments shape(String name, Function<Path, SysfsTree> tree, List<Integer> homes, int tiles) {
        return Arguments.of(Named.of(name, tree), homes, tiles);
    }
}

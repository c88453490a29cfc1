package berth.site;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Fabric;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Topology;
import berth.site.importing.SlurmImport;
import berth.site.writing.SiteText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyKeysTest {
    private static final String HEAD =
            "version = 1\n[[nodes]]\nnames = 'n[1-2]'\ncpus = 16\nsockets = 2\nthreads_per_core = 2\nmemory = '8G'\n";

    @TempDir
    Path folder;

    @Test
    void socketsAreDomainsAndGpusAreSpreadOverThemUnlessTheFileSaysOtherwise() throws IOException {
        Site site = read(HEAD + "gpus = 3\n[[nodes]]\nnames = 'm'\ncpus = 16\nsockets = 2\nmemory = '1G'\ngpus = 3");
        Topology topology = site.nodes().getFirst().topology();

        assertThat(topology.domains())
                .extracting(domain -> CpuLists.format(domain.cpus()))
                .containsExactly("0-7", "8-15");
        assertThat(topology.slots()).extracting(Topology.Slot::domain).containsExactly(0, 0, 1);
        assertThat(site.nodes()).allSatisfy(node -> assertThat(node.topology()).isSameAs(topology));
        assertThat(SiteText.of(site)).doesNotContain("numa", "links", "pcie");
    }

    @Test
    void whatIsStatedIsWrittenBack() throws IOException {
        String keys = """
                numa_nodes = [10, 6, 0]
                gpu_numa_nodes = [1, 1, 2, -1]
                pcie_switches = ["0-1"]
                links = [{ kind = "xgmi", groups = ["0-1", "2-3"], width = 4 }, { kind = "xgmi", groups = ["0,2"] }]
                """;
        assertThat(SiteText.of(read(HEAD + "gpus = 4\n" + keys))).contains("gpus = 4\n" + keys);
        assertThat(SiteText.of(read(HEAD + "gpus = 4\nnuma_nodes = 4\n[[nodes.links]]\nkind = 'NVLink'")))
                .contains("numa_nodes = 4\nlinks = [{ kind = \"nvlink\" }]\n");
    }

    @Test
    void theManualsExamplesAndTheBundledSitesComeBackTheSame() throws IOException {
        var sites = new ArrayList<Site>();
        Matcher examples = Pattern.compile("(?s)```toml\n(\\[\\[nodes.*?)```")
                .matcher(Files.readString(Path.of("docs/reference/site-file.md")));
        while (examples.find()) {
            sites.add(read("version = 1\n" + examples.group(1)));
        }
        assertThat(sites).isNotEmpty();
        Stream.of("gaudi", "nvidia-mix", "pvc-fabric", "pvc-tiles")
                .forEach(name -> sites.add(SiteFile.read(Path.of("sites", name + ".toml"))));
        for (Site site : sites) {
            assertThat(read(SiteText.of(site)).nodes()).isEqualTo(site.nodes());
        }
    }

    @Test
    void anyLinksComeBackTheSame() throws IOException {
        var random = new Random(1);
        for (int round = 0; round < 30; round++) {
            var links = new StringJoiner(", ", "gpus = 8\nlinks = [", "]");
            for (int one = 0; one < 8; one++) {
                for (int other = 0; other < one; other++) {
                    if (random.nextInt(30) <= round) {
                        links.add("{ kind = 'nvlink', groups = ['%d,%d'], width = %d }"
                                .formatted(one, other, 1 + random.nextInt(2)));
                    }
                }
            }
            Site site = read(HEAD + links);
            assertThat(read(SiteText.of(site)).nodes()).isEqualTo(site.nodes());
        }
    }

    @Test
    void aDiscoveredMachineIsWrittenWithItsCpusDomainsAndGpusNumberedAfresh() throws IOException {
        var link = new Topology.Link(1, Fabric.NVLINK, 2);
        var topology = new Topology(
                List.of(
                        new Topology.Domain(0, List.of(0, 2, 4, 6), true, List.of()),
                        new Topology.Domain(8, List.of(1, 3, 5, 7), true, List.of())),
                List.of(),
                List.of(
                        new Topology.Slot(8, List.of(), List.of(link)),
                        new Topology.Slot(0, List.of(), List.of(new Topology.Link(0, Fabric.NVLINK, 2))),
                        new Topology.Slot(8, List.of(), List.of())));
        Node node = Node.of(
                        "n1",
                        Stream.of(0, 1, 2).map(cpu -> new Core(List.of(cpu))).toList(),
                        new Memory(1024),
                        IntStream.range(0, 3)
                                .mapToObj(i -> Device.of("" + i, i, i == 1 ? "t4" : "a100", Device.Maker.NVIDIA))
                                .toList())
                .withTopology(topology);

        assertThat(SiteText.of(read(HEAD).withNodes(List.of(node)))).contains("""
                gpus = { a100 = 2, t4 = 1 }
                numa_nodes = [2, 1]
                gpu_numa_nodes = [1, 1, 0]
                links = [{ kind = "nvlink", groups = ["0,2"], width = 2 }]
                """);
    }

    @Test
    void anImportTakesTheSocketsAndLinksThatSlurmKnows() throws IOException {
        Files.writeString(folder.resolve("gres.conf"), """
   NodeName=a Name=gpu Type=t4 File=/dev/nvidia0 Cores=0-3 Links=0,0,-1
   NodeName=a Name=gpu Type=a100 File=/dev/nvidia1 Cores=4-7 Links=-1,12,0
   NodeName=a Name=gpu Type=a100 File=/dev/nvidia2 Cores=0-7 Links=12,-1,0
   NodeName=c Name=gpu File=/dev/nvidia[0-1] Links=-1,2
   NodeName=d Name=gpu Count=2 Cores=0-3
   """);
        Path conf = Files.writeString(folder.resolve("slurm.conf"), """
   NodeName=DEFAULT Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=1024
   NodeName=a Gres=gpu:a100:2,gpu:t4:1
   NodeName=b Gres=gpu:a100:2(S:1),shard:6(S:0,1),gpu:t4:1(S:0)
   NodeName=c Gres=gpu:2(S:0-1)
   NodeName=d Gres=gpu:2
   PartitionName=all Nodes=ALL Default=YES
   """);
        SlurmImport imported = SlurmImport.of(conf, Optional.empty());

        assertThat(imported.text().lines().filter(line -> line.matches("(names|gpu_numa|links).*")))
                .containsExactly(
                        "names = \"a\"",
                        "gpu_numa_nodes = [1, -1, 0]",
                        "links = [{ kind = \"nvlink\", groups = [\"0-1\"], width = 12 }]",
                        "names = \"b\"",
                        "gpu_numa_nodes = [1, 1, 0]",
                        "names = \"c,d\"");
        assertThat(imported.notes())
                .anyMatch(note -> note.contains("each GPU needs a line of its own"))
                .anyMatch(note -> note.contains("the Cores and Links of d"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            numa_nodes = 3                               | 8  | must divide the node's 8 cores
            numa_nodes = '2'                             | 8  | must be a whole number from 1 to 256
            numa_nodes = [8, 4]                          | 8  | adds up to 12 where cpus is 16
            numa_nodes = [9, 7]                          | 8  | would split a core
            gpu_numa_nodes = [0]                         | 8  | is for nodes with GPUs
            gpus = 2;gpu_numa_nodes = [0]                | 9  | has 1 for 2 GPUs
            gpus = 2;gpu_numa_nodes = [0, 2]             | 9  | list of whole numbers from -1 to 1
            gpus = 4;pcie_switches = ['1-2']             | 9  | joins GPUs 1 and 2, which are on different NUMA nodes
            gpus = 8;pcie_switches = ['0-1', '1-2']      | 9  | puts GPU 1 under two switches
            gpus = 4;pcie_switches = [[0, 1]]            | 9  | groups of GPUs, each in quotes
            gpus = 4;pcie_switches = ['0', '1']          | 9  | not a group of 2 GPUs or more
            gpus = 1;links = [{kind = 'nvlink'}]         | 9  | is for nodes with 2 GPUs or more
            gpus = 4;links = 'nvlink'                    | 9  | must be written as [[nodes.links]]
            gpus = 4;links = [{kind = 'nvswitch'}]       | 9  | one of "nvlink", "xelink", "xgmi", "roce"
            gpus = 4;links = [{width = 2}]               | 9  | kind is missing
            gpus = 4;links = [{kind='xgmi', group = []}] | 9  | did you mean groups?
            gpus = 4;links = [{kind='xgmi', groups=[]}]  | 9  | is empty; leave it out to link all
            gpus = 4;[[nodes.links]];kind = 'xgmi';groups = ['3-4'] | 11 | names GPU 4, and this node's are 0 to 3
            gpus = 4;[[nodes.links]];kind = 'xgmi';[[nodes.links]];kind = 'roce' | 11 | GPUs 0 and 1, which an earlier table links
            """)
    void aFaultNamesItsLine(String lines, int line, String message) {
        assertThatThrownBy(() -> read(HEAD + lines.replace(';', '\n')))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("site.toml, line " + line + ": ")
                .hasMessageContaining(message);
    }

    private Site read(String text) throws IOException {
        return SiteFile.read(Files.writeString(folder.resolve("site.toml"), text));
    }
}

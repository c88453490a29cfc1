package berth.cli.pin;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import berth.SysfsTree;
import berth.model.Caller;
import berth.model.CpuLists;
import berth.model.Text;
import berth.pin.Ancestor;
import berth.pin.Launcher;
import berth.pin.NodeView;
import berth.pin.Pinning;
import berth.pin.Rank;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a machine's files and a rank's variables to its place. */
class MadeUpMachinesTest {
    private static final Map<String, SysfsTree> MACHINES = new HashMap<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void machines(@TempDir Path shared) {
        MACHINES.put("dgx", SysfsTree.dgxA100(shared.resolve("dgx")));
        MACHINES.put("max", SysfsTree.max1550(shared.resolve("max")));
        MACHINES.put("gaudi", SysfsTree.gaudi2(shared.resolve("gaudi")));
        MACHINES.put("mi250x", SysfsTree.mi250x(shared.resolve("mi250x")));
        MACHINES.put("bare", new SysfsTree(shared.resolve("bare"), 2, 1, 4, 1));
    }

    /** Each rank's first mask and its device's domain. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            dgx    | 8 | A=b                                                   | 0@3 1@3 2@1 3@1 4@7 5@7 6@5 7@5
            dgx    | 4 | A=b                                                   | 0@3 2@1 4@7 6@5
            dgx    | 2 | A=b                                                   | 0@3 4@7
            dgx    | 3 | CUDA_VISIBLE_DEVICES=6,2                              | 6@5 6@5 2@1
            dgx    | 2 | CUDA_VISIBLE_DEVICES=1,9,2                            | 1@3 1@3
            dgx    | 2 | CUDA_VISIBLE_DEVICES=GPU-87-beef,GPU-4e               | GPU-87-beef@7 GPU-4e@1
            dgx    | 1 | CUDA_VISIBLE_DEVICES=GPU-4                            | none
            dgx    | 2 | CUDA_VISIBLE_DEVICES=MIG-aa,MIG-GPU-b7-beef/1/0       | MIG-aa@null MIG-GPU-b7-beef/1/0@5
            dgx    | 1 | CUDA_VISIBLE_DEVICES=                                 | none
            dgx    | 1 | CUDA_VISIBLE_DEVICES=NoDevFiles                       | none
            dgx    | 2 | SLURM_JOB_GPUS=4,6                                    | 4@7 6@5
            dgx    | 2 | SLURM_JOB_GPUS=0,1 SLURM_STEP_GPUS=2,3                | 2@1 3@1
            dgx    | 2 | SLURM_JOB_GPUS=2,3 CUDA_VISIBLE_DEVICES=0,1,2,3       | 2@1 3@1
            max    | 8 | A=b                                                   | 0@0 1@0 2@0 3@0 4@1 5@1 6@1 7@1
            max    | 4 | A=b                                                   | 0,1@0 2,3@0 4,5@1 6,7@1
            max    | 6 | A=b                                                   | 0@0 1@0 2@0 4@1 5@1 6@1
            max    | 2 | ZE_AFFINITY_MASK=                                     | 0,1@0 4,5@1
            max    | 1 | ZE_AFFINITY_MASK=9999                                 | none
            max    | 2 | ZE_AFFINITY_MASK=5,2,3,1.1                            | 2,3@0 5@1
            max    | 3 | ZE_AFFINITY_MASK=3,0.1 ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE | 0.1@0 3.0@1 3.1@1
            max    | 2 | ZE_AFFINITY_MASK=3,0.1 ZE_FLAT_DEVICE_HIERARCHY=COMPOSITE | 0.1@0 3@1
            max    | 4 | ZE_AFFINITY_MASK=1,2 SLURM_STEP_GPUS=1,2              | 2@0 3@0 4@1 5@1
            max    | 4 | ZE_AFFINITY_MASK=2,3,4,5 SLURM_STEP_GPUS=1,2          | 2@0 3@0 4@1 5@1
            max    | 2 | SLURM_JOB_GPUS=3                                      | 6@1 7@1
            gaudi  | 8 | A=b                                                   | 0@0 1@0 2@0 3@0 4@1 5@1 6@1 7@1
            gaudi  | 2 | A=b                                                   | 0@0 1@0
            gaudi  | 2 | HABANA_VISIBLE_MODULES=6,7                            | 6@1 7@1
            gaudi  | 1 | HABANA_VISIBLE_MODULES=4,5 HLS_MODULE_ID=5            | 5@1
            mi250x | 8 | A=b                                                   | 0@3 1@3 2@1 3@1 4@0 5@0 6@2 7@2
            mi250x | 2 | ROCR_VISIBLE_DEVICES=2,4,6 HIP_VISIBLE_DEVICES=2,0    | 6@2 2@1
            mi250x | 1 | CUDA_VISIBLE_DEVICES=5                                | 5@0
            mi250x | 2 | ROCR_VISIBLE_DEVICES=2,4 CUDA_VISIBLE_DEVICES=2,4     | 2@1 4@0
            mi250x | 1 | ROCR_VISIBLE_DEVICES=GPU-00000000000000a6             | GPU-00000000000000a6@2
            mi250x | 1 | ROCR_VISIBLE_DEVICES=1 HIP_VISIBLE_DEVICES=           | none
            bare   | 2 | CUDA_VISIBLE_DEVICES=2,3                              | 2@null 3@null
            bare   | 1 | ZE_AFFINITY_MASK=9999 CUDA_VISIBLE_DEVICES=           | none
            """)
    void masksAreReadAsTheirRuntimeReadsThem(String machine, int ranks, String variables, String expected) {
        assertThat(cells(plan(MACHINES.get(machine), ranks, variables))).isEqualTo(expected);
    }

    @Test
    void eachMakerGetsAllTheVariablesThatItsRuntimeObeys() {
        assertThat(plan(MACHINES.get("dgx"), 1, "").own().masks())
                .isEqualTo(variables("CUDA_VISIBLE_DEVICES=0 CUDA_DEVICE_ORDER=PCI_BUS_ID"));
        assertThat(plan(MACHINES.get("dgx"), 1, "CUDA_VISIBLE_DEVICES=2,3 ROCR_VISIBLE_DEVICES=2,3")
                        .own()
                        .masks())
                .isEqualTo(variables("CUDA_VISIBLE_DEVICES=2 ROCR_VISIBLE_DEVICES=2"));
        assertThat(plan(MACHINES.get("mi250x"), 1, "ROCR_VISIBLE_DEVICES=2,3 CUDA_VISIBLE_DEVICES=2,3")
                        .own()
                        .masks())
                .isEqualTo(variables("ROCR_VISIBLE_DEVICES=2 HIP_VISIBLE_DEVICES=0 CUDA_VISIBLE_DEVICES=0"));
        assertThat(plan(MACHINES.get("gaudi"), 1, "HABANA_VISIBLE_MODULES=6,7")
                        .own()
                        .masks())
                .isEqualTo(variables("HABANA_VISIBLE_MODULES=6 HLS_MODULE_ID=6"));
        assertThat(plan(MACHINES.get("gaudi"), 9, "").warnings())
                .singleElement()
                .asString()
                .contains("only one process");
    }

    @Test
    void aDeviceCgroupRenumbersAllButGaudisModules() {
        SysfsTree nvidia =
                twoSockets().nvidia(2, 0, 1, "A").nvidia(4, 1, 0, "A").deny("nvidia1");
        assertThat(cells(plan(nvidia, 1, "CUDA_VISIBLE_DEVICES=0 SLURM_JOB_GPUS=1")))
                .isEqualTo("0@1");
        SysfsTree max = SysfsTree.max1550(folder.resolve("max")).deny("dri/renderD128", "dri/renderD131");
        assertThat(cells(plan(max, 4, "ZE_AFFINITY_MASK=0,1 SLURM_JOB_GPUS=2,3")))
                .isEqualTo("0@1 1@1 2@1 3@1");
        SysfsTree gaudi = SysfsTree.gaudi2(folder.resolve("gaudi")).deny("accel/accel5", "accel/accel4");
        assertThat(cells(plan(gaudi, 2, ""))).isEqualTo("2@0 3@0");
    }

    @Test
    void unlikeGpusAreNotPlacedByNumbersThatCudaMayOrderOtherwise() {
        SysfsTree mixed = twoSockets().nvidia(2, 0, 0, "Slow").nvidia(4, 1, 1, "Fast");
        assertThat(cells(plan(mixed, 1, "CUDA_VISIBLE_DEVICES=1"))).isEqualTo("1@null");
        assertThat(cells(plan(mixed, 1, "CUDA_VISIBLE_DEVICES=1 CUDA_DEVICE_ORDER=PCI_BUS_ID")))
                .isEqualTo("1@1");
    }

    @Test
    void siblingsStayTogetherAndDomainsWithNoGpuStayUnused() {
        Pinning pinning = plan(MACHINES.get("dgx"), 8, "");
        assertThat(cpus(pinning)).startsWith("48-55,176-183 56-63,184-191 16-23,144-151");
        assertThat(pinning.own().threads()).isEqualTo(8);
        assertThat(pinning.notes())
                .containsExactly(
                        "Each rank stays within one NUMA node, which leaves 64 cores unused on NUMA nodes 0,2,4,6.",
                        "A core's hardware threads (SMT siblings) all go to one rank, and count as one OpenMP thread.");
    }

    @Test
    void devicesOnOneSocketUseTheOtherOnlyRatherThanShareCores() {
        SysfsTree tree = twoSockets().nvidia(2, 1, 0, "A").nvidia(4, 1, 1, "A");
        assertThat(cpus(plan(tree, 2, ""))).isEqualTo("8-11 12-15");
        assertThat(plan(tree, 2, "").notes())
                .containsExactly("The ranks' devices are all on socket 1, which leaves 8 cores unused on NUMA node 0.");
        assertThat(cpus(plan(tree, 11, ""))).isEqualTo("8 9 10 11 12 13 14 15 0-2 3-5 6-7");
        assertThat(plan(tree, 11, "").notes())
                .contains(
                        "11 ranks on 2 devices: they do not divide, so there are 6 on device 0 and 5 on each other one.")
                .anyMatch(note -> note.startsWith("Too few of the allowed cores are near the device of ranks 8-10"));
    }

    @Test
    void aDomainWithoutCoresOrMemoryBorrowsTheNearest() {
        SysfsTree tree = twoSockets()
                .memoryOnly(1)
                .nvidia(2, 2, 0, "A")
                .nvidia(4, -1, 1, "A")
                .allow("0-15", "0,2");
        Pinning pinning = plan(tree, 2, "");
        assertThat(cpus(pinning)).isEqualTo("8-15 0-7");
        assertThat(pinning.own().seat().memory()).containsExactly(2);
        assertThat(pinning.notes())
                .containsExactly(
                        "The NUMA node of device 1 is not known, so any cores may serve.",
                        "There are devices but no cores on NUMA node 2, so the nearest cores serve.",
                        "There is no memory that the ranks may use on NUMA node 1, so the nearest serves.");
    }

    @Test
    void aRestrictedSetStarvesNoRank() {
        SysfsTree tree = twoGpus().allow("0-8", "0-1");
        assertThat(cpus(plan(tree, 2, ""))).isEqualTo("0-3 4-7");
        assertThat(plan(tree, 2, "").notes()).contains("Of the node's 16 CPUs, the ranks may use only 0-8.");
        assertThat(cells(plan(tree.allow("8-11", "0-1"), 1, ""))).isEqualTo("1@1");
    }

    @Test
    void aQuotaOrACountOfCpusLimitsTheThreads() {
        SysfsTree tree = twoGpus();
        assertThat(plan(tree, 2, "SLURM_CPUS_ON_NODE=6").own().threads()).isEqualTo(3);
        tree.write("proc/self/cgroup", "0::/").write("sys/fs/cgroup/cpu.max", "400000 100000");
        assertThat(plan(tree, 2, "").own().threads()).isEqualTo(2);
    }

    @Test
    void withNoMaskRanksAreNearTheDevicesThatTheyPick() {
        Pinning pinning = surroundings(MACHINES.get("dgx"), "").pinning(Rank.firstOf(4), null, false);
        assertThat(pinning.places()).extracting(Pinning.Place::home).containsExactly(3, 3, 1, 1);
        assertThat(pinning.places()).allMatch(place -> place.masks().isEmpty());
        assertThat(surroundings(MACHINES.get("max"), "")
                        .pinning(Rank.firstOf(4), null, false)
                        .places())
                .extracting(Pinning.Place::home)
                .containsOnly(0);
    }

    @Test
    void coresThatMpirunChoseAreKeptAndAFarOrNarrowChoiceIsReported() {
        SysfsTree tree = twoGpus().allow("8-15", "0-1");
        Pinning far = underOpenMpi(tree, 1, 4);
        assertThat(cells(far) + " " + cpus(far) + " " + far.own().threads()).isEqualTo("0@0 8-15 4");
        assertThat(far.warnings())
                .containsExactly(
                        "Open MPI has bound rank 1 to CPUs 8-15, far from its device; to let berth choose, give mpirun --bind-to none");
        Pinning narrow = underOpenMpi(tree.allow("0", "0-1"), 0, 2);
        assertThat(narrow.warnings()).singleElement().asString().contains("leaves most cores idle");
    }

    @Test
    void devicesFollowTheCoresThatSrunDealtAcrossSockets() {
        SysfsTree tree = twoGpus().nvidia(3, 0, 2, "A").nvidia(6, 1, 3, "A");
        List<String> slices = List.of("0-3", "8-11", "4-7", "12-15");
        String bound =
                "SLURM_CPUS_ON_NODE=16 SLURM_CPU_BIND_TYPE=mask_cpu: SLURM_CPU_BIND_LIST=0x000F,0x0F00,0x00F0,0xF000";
        assertThat(IntStream.range(0, 4)
                        .mapToObj(rank -> cells(task(tree.allow(slices.get(rank), "0-1"), rank, 4, bound))))
                .containsExactly("0@0", "2@1", "1@0", "3@1");
    }

    @ParameterizedTest
    @CsvSource({
        "single:2, 0 0 1 1 2 2 3 3",
        "'map_gpu:3,2,1,0', 3 2 1 0 3 2 1 0",
        "'map_gpu:1*2,0,2,3,0,2,3', 1 1 0 2 3 0 2 3"
    })
    void ranksThatSrunGaveOneCardTakeItsTwoTilesAndItsCores(String binding, String cards) {
        List<Pinning.Place> places = IntStream.range(0, 8)
                .mapToObj(rank -> task(
                                MACHINES.get("max"),
                                rank,
                                8,
                                "SLURM_GPUS_ON_NODE=4 SLURMD_TRES_BIND=gpu:%s ZE_AFFINITY_MASK=%s SLURM_STEP_GPUS=%<s"
                                        .formatted(
                                                binding, Text.split(cards, ' ').get(rank)))
                        .own())
                .toList();
        assertThat(places.stream()
                        .map(place -> "" + place.seat().cell().device().index())
                        .collect(joining(" ")))
                .isEqualTo(cards);
        assertThat(places)
                .extracting(place -> place.masks().get("ZE_AFFINITY_MASK"))
                .doesNotHaveDuplicates();
        assertThat(places.stream().flatMap(place -> place.seat().cpus().stream()))
                .hasSize(192)
                .doesNotHaveDuplicates();
        assertThat(places).allMatch(place -> place.seat().memory().equals(List.of(place.home())));
    }

    @Test
    void onAnotherNodeHydrasDaemonKnowsTheDevices() {
        var daemon = new Ancestor(variables("SLURMD_NODENAME=n2 CUDA_VISIBLE_DEVICES=6"), 256);
        Surroundings copied = surroundings(MACHINES.get("dgx"), "SLURMD_NODENAME=n1 CUDA_VISIBLE_DEVICES=0");
        assertThat(cells(copied.pinning(new Rank(Launcher.HYDRA, 0, 1, false, daemon), null, true)))
                .isEqualTo("6@5");
    }

    private SysfsTree twoSockets() {
        return new SysfsTree(folder.resolve("small"), 2, 1, 8, 1);
    }

    private SysfsTree twoGpus() {
        return twoSockets().nvidia(2, 0, 0, "A").nvidia(4, 1, 1, "A");
    }

    private static Pinning plan(SysfsTree tree, int ranks, String variables) {
        return surroundings(tree, variables).pinning(Rank.firstOf(ranks), null, true);
    }

    private static Pinning task(SysfsTree tree, int rank, int ranks, String variables) {
        return surroundings(tree, variables).pinning(new Rank(Launcher.SRUN, rank, ranks, false, null), null, true);
    }

    /** As if the machine were real, and mpirun had all its 16 CPUs. */
    private static Pinning underOpenMpi(SysfsTree tree, int rank, int ranks) {
        NodeView read = plan(tree, 1, "").view();
        var real = new NodeView(read.node(), false, read.topology(), read.devices(), read.cores(), null);
        return Pinning.of(
                real,
                new Rank(Launcher.OPEN_MPI, rank, ranks, false, new Ancestor(Map.of(), 16)),
                Map.of(),
                null,
                true);
    }

    private static Surroundings surroundings(SysfsTree tree, String variables) {
        Map<String, String> environment = variables("BERTH_FSROOT=" + tree.root() + " " + variables);
        return new Surroundings(
                new Caller(List.of(), environment, "/", 0, 0, new Caller.Terminals(false, false, false), List.of()));
    }

    private static Map<String, String> variables(String words) {
        return Text.words(words, ' ').stream()
                .map(each -> Text.split(each, '='))
                .collect(Collectors.toMap(List::getFirst, List::getLast));
    }

    private static String cells(Pinning pinning) {
        return pinning.places().stream()
                .map(place -> place.masks().isEmpty()
                        ? "none"
                        : place.masks().get(pinning.visible().variable()) + "@" + place.home())
                .collect(joining(" "));
    }

    private static String cpus(Pinning pinning) {
        return pinning.places().stream()
                .map(place -> CpuLists.format(place.seat().cpus()))
                .collect(joining(" "));
    }
}

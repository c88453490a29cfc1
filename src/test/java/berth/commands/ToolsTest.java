package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The stand-ins for vendors' tools. The tutorials' test covers their tables. */
class ToolsTest {
    private static final String SITE = """
            version = 1

            [[gpu_types]]
            name = "a100"
            model = "NVIDIA A100"
            memory = "40G"
            capability = "8.0"

            [[gpu_types]]
            name = "pvc"
            vendor = "intel"
            model = "Max 1550"
            memory = "128G"
            tiles = 2

            [[gpu_types]]
            name = "gaudi2"
            vendor = "gaudi"
            model = "HL-225"
            """ + node("nvidia", "a100") + node("intel", "pvc") + node("gaudi", "gaudi2");

    @RegisterExtension
    final Lab lab = Lab.onBox();

    private static String node(String name, String type) {
        return "[[nodes]]\nnames = \"%s\"\ncpus = 8\nmemory = \"64G\"\ngpus = 4\ngpu_type = \"%s\"\n"
                .formatted(name, type);
    }

    @BeforeEach
    void writeTheSite() {
        lab.write("../site.toml", SITE);
    }

    /** In a job that has two of the node's devices, and not the first. {@code try} shows a failure's status. */
    private Lab.Result on(String node, String lines) {
        lab.write("task.sh", "try() { \"$@\" || echo \"status $?\"; }\n" + lines);
        Lab.Result result =
                lab.run("salloc -Q --no-shell -w %s --gpus=1 && srun -w %1$s --gpus=2 bash -e task.sh".formatted(node));
        assertThat(result.status()).as(result.out() + result.err()).isZero();
        return result;
    }

    @Test
    void aToolThatOnlyTheJobWillFindCanBeItsCommand() {
        assertThat(lab.out("b=$(type -P berth); PATH=/usr/bin:/bin $b run -Q -w nvidia --gpus=1 -- nvidia-smi -L"))
                .contains("GPU 0: NVIDIA A100");
    }

    @Test
    void nvidiaSmiCountsTheTasksGpusFromZeroAndInventsNoLoad() {
        Lab.Result result = on("nvidia", """
                nvidia-smi --query-gpu=index,gpu_name,memory.total,memory.used,utilization.gpu,compute_cap --format=csv
                uuid=$(nvidia-smi -L | sed -n 's/^GPU 1: NVIDIA A100 (UUID: \\(GPU-[-0-9a-f]\\{36\\}\\))$/\\1/p')
                ask() { nvidia-smi --query-gpu=index,memory.total --format=csv,noheader,nounits "$@" | paste -sd';'; }
                CUDA_VISIBLE_DEVICES= ask -i "$uuid"; ask -i 0; ask -i 1,2
                nvidia-smi --query-compute-apps=pid,used_memory --format=csv
                nvidia-smi --query-gpu=count --format=csv -i 0 -lms 10 | head -4 | paste -sd' '
                try nvidia-smi -i 3
                """);
        assertThat(result.out()).isEqualTo("""
                index, name, memory.total [MiB], memory.used [MiB], utilization.gpu [%], compute_cap
                0, NVIDIA A100, 40960 MiB, [N/A], [N/A], 8.0
                1, NVIDIA A100, 40960 MiB, [N/A], [N/A], 8.0
                1, 40960
                0, 40960
                0, 40960;1, 40960
                pid, used_gpu_memory [MiB]
                count 2 2 2
                No devices were found
                status 6
                """);
        assertThat(result.err().lines())
                .hasSize(7)
                .containsOnly("berth: nvidia-smi is simulated: its devices have no readings");
    }

    @Test
    void aTaskSeesItsOwnDevicesWhateverTheMasksSay() {
        lab.write("cards.sh", """
                #!/bin/sh
                srun env ZE_AFFINITY_MASK=9999 xpu-smi discovery | grep -o 'card.' | sort
                srun --gres=none --gpus-per-task=0 -n 1 xpu-smi discovery 2>/dev/null
                """);
        assertThat(lab.out("job -w intel -n 2 --gpus-per-task=1 cards.sh"))
                .isEqualTo("card0\ncard1\nNo device discovered\n");
    }

    @Test
    void xpuSmiPrintsJsonAndCsvInTheRealLayouts() {
        assertThat(on("intel", """
                xpu-smi discovery -j | grep -v 'uuid\\|_name\\|_type'
                xpumcli discovery --dump 1,2,16,5
                xpu-smi discovery -d 0000:12:00.0 -j | grep 'tiles\\|byte'
                xpu-smi dump -d -1 -t 1 -m 1,18 -n 1 | sed -E 's/^[0-9:.]{12},/TIME,/'
                try xpu-smi dump -d 3 -m 0; try xpu-smi dump -d 0 -t 2 -m 0
                """).out()).isEqualTo("""
                {
                    "device_list": [
                        {
                            "device_id": 0,
                            "drm_device": "/dev/dri/card1",
                            "pci_bdf_address": "0000:11:00.0",
                        },
                        {
                            "device_id": 1,
                            "drm_device": "/dev/dri/card2",
                            "pci_bdf_address": "0000:12:00.0",
                        }
                    ]
                }
                Device ID,Device Name,Memory Physical Size,Serial Number
                0,"Max 1550","131072.00 MiB","N/A"
                1,"Max 1550","131072.00 MiB","N/A"
                    "memory_physical_size_byte": "137438953472",
                    "number_of_tiles": 2,
                Timestamp, DeviceId, TileId, GPU Power (W), GPU Memory Used (MiB)
                TIME,    0,    1,  N/A,  N/A
                TIME,    1,    1,  N/A,  N/A
                Error: Device not found
                status 4
                Error: Tile not found
                status 5
                """);
    }

    @Test
    void hlSmiKeepsTheNodesNumbersAndOtherMakersToolsFindNothing() {
        Lab.Result result = on("gaudi", """
                hl-smi -Q index,module_id,memory.total,power.draw -f csv
                try hl-smi -i 0000:10:00.0; try nvidia-smi; try sysmon
                """);
        assertThat(result.out()).isEqualTo("""
                index, module_id, memory.total [MiB], power.draw [W]
                2, 2, N/A, N/A
                3, 3, N/A, N/A
                status 1
                No devices were found
                status 6
                """);
        assertThat(result.err()).contains("it has 0000:12:00.0, 0000:13:00.0", "of another maker");
    }

    @Test
    void whatAToolCannotDoIsRefused() {
        assertThat(lab.out("""
                try() { berth "$@" 2>said || echo "$? $(grep -m1 error said)"; }
                try nvidia-smi nvlink -s
                try nvidia-smi -i 0 topo -m
                try hl-smi topo
                try nvidia-smi --query-gpu=colour --format=csv
                try hl-smi -Q name
                try xpumcli stats
                try xpu-smi dump -d 0 -m 37
                try hl-smi
                """)).isEqualTo("""
                2 berth: error: the simulated nvidia-smi does not take 'nvlink'
                2 berth: error: --id does not go with topo
                2 berth: error: topo needs -c for the cards' CPUs, -N for their NUMA nodes, or both
                2 berth: error: Field "colour" is not a valid field to query.
                2 berth: error: a query needs --format=csv, to which ,noheader and ,nounits may be added
                2 berth: error: the simulated xpumcli does not take 'stats'
                2 berth: error: no metric has the number 37; see: xpu-smi dump --help
                habanalabs driver is not loaded or no AIPs available, aborting...
                1\s
                """);
    }

    @Test
    void versionsSayThatTheyAreSimulated() {
        assertThat(on("intel", "xpumcli -v | head -2; xpu-smi --version | tail -1; sysmon --version")
                        .out())
                .isEqualTo("CLI:\n    Version: simulated\n    Level Zero Version: N/A\nsimulated\n");
    }

    @Test
    void pvcNodesAreListedByName() {
        lab.write("../site.toml", SITE + node("ac[2,10]", "pvc") + node("ac9", "pvc"));
        assertThat(lab.out("berth --on ../site.toml show_pvc_features 2>/dev/null | cut -d' ' -f1"))
                .isEqualTo("HOSTNAME\nac2\nac9\nac10\nintel\n");
    }

    @Test
    void onARealTargetTheRealToolRuns() {
        assertThat(lab.out("""
                printf '#!/bin/sh\\necho real "$@"\\n' >nvidia-smi; chmod +x nvidia-smi
                PATH=$PROJECT/target/for-tests/berth/libexec/tools:$PWD:$PATH
                BERTH_ON= nvidia-smi -L; BERTH_ON=slurm nvidia-smi -q; berth --on local nvidia-smi 'a b'
                nvidia-smi || echo $?
                """)).isEqualTo("real -L\nreal -q\nreal a b\nNo devices were found\n6\n");
    }
}

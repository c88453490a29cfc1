package berth.commands;

import static org.assertj.core.api.Assertions.assertThat;

import berth.Lab;
import berth.StandInGpus;
import berth.model.Core;
import berth.model.CpuLists;
import berth.os.Machine;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A node's topology from its file or its hardware to what jobs get and tools show. */
class NearnessTest {
    @RegisterExtension
    final Lab lab = Lab.onThisMachine();

    @Test
    void aRehearsalPlacesJobsByTheStatedTopologyAndItsToolsShowIt() {
        lab.write("lab.toml", """
                version = 1
                gpu_types = [{ name = "pvc", vendor = "intel", tiles = 2 }]

                [[nodes]]
                names = "nvidia"
                cpus = 16
                sockets = 2
                memory = "64G"
                gpus = 4
                pcie_switches = ["0-1"]
                links = [{ kind = "nvlink", groups = ["0,2", "1,3"], width = 12 }]

                [[nodes]]
                names = "intel"
                cpus = 16
                sockets = 2
                memory = "64G"
                gpus = 2
                gpu_type = "pvc"
                links = [{ kind = "xelink", width = 8 }]

                [[nodes]]
                names = "gaudi"
                cpus = 16
                sockets = 2
                memory = "64G"
                gpus = 2
                gpu_vendor = "gaudi"
                """);
        assertThat(lab.out("""
                berth site show lab.toml >shown.toml; export BERTH_ON=$PWD/shown.toml
                berth device topology nvidia | sed '/^$/q'
                srun -w intel --gpus=2 xpu-smi topology -m
                srun -w gaudi --gpus=2 hl-smi topo -c -N
                salloc -Q --no-shell -w nvidia --gpus=1 -c6
                srun -w nvidia --gpus=2 -c4 sh -c 'scontrol -d show job $SLURM_JOB_ID | grep -o "CPU_IDs.*"; nvidia-smi topo -m' | tr '\\t' '|'
                sbatch --gpus=1 -c9 --gres-flags=enforce-binding --wrap true 2>&1 | grep -o 'it fits.*' || true
                """)).isEqualTo("""
                simulated node nvidia
                DEV  0     1     2     3     NUMA  CPUS
                0    X     PIX   NV12  SYS   0     0-7
                1    PIX   X     SYS   NV12  0     0-7
                2    NV12  SYS   X     NODE  1     8-15
                3    SYS   NV12  NODE  X     1     8-15

                         GPU 0/0  GPU 0/1  GPU 1/0  GPU 1/1  CPU Affinity
                GPU 0/0  S        MDF      XL8      XL8      0-7
                GPU 0/1  MDF      S        XL8      XL8      0-7
                GPU 1/0  XL8      XL8      S        MDF      8-15
                GPU 1/1  XL8      XL8      MDF      S        8-15
                modID   CPU Affinity    NUMA Affinity
                -----   ------------    -------------
                0       0-7             0
                1       8-15            1
                CPU_IDs=0-1,14-15 Mem=4096 GRES=gpu:2(IDX:1,3)
                |GPU0|GPU1|CPU Affinity|NUMA Affinity|GPU NUMA ID
                GPU0| X |NV12|0-7|0||N/A
                GPU1|NV12| X |8-15|1||N/A

                Legend:

                  X    = itself
                  NV   = NVLink; the number counts the links
                it fits without --gres-flags=enforce-binding
                """);
    }

    /** The made-up sysfs puts the first core that jobs may use on NUMA node 0, and the others on node 1. */
    @Test
    void onThisMachineJobsFollowTheDiscoveredLinksAndDomainsAsGpusComeAndGo() {
        List<Core> cores = Machine.THIS.cores();
        Lab.need(cores.size() > 1, "two cores");
        String first = CpuLists.format(cores.getFirst().cpus());
        String others = CpuLists.format(Core.cpusOf(cores.subList(1, cores.size())));
        StandInGpus.install(lab, 4);
        StandInGpus.set(lab, "1/nvlinks", "0000:a3:00.0");
        StandInGpus.set(lab, "3/nvlinks", "0000:a1:00.0");

        String said = lab.out("""
                put() { mkdir -p "root/sys/${1%%/*}"; echo "$2" >"root/sys/$1"; }
                put devices/system/cpu/online %1$s,%2$s
                put devices/system/node/online 0-1
                put devices/system/node/node0/cpulist %1$s
                put devices/system/node/node1/cpulist %2$s
                mkdir -p root/dev root/sys/bus/pci/devices; echo "device_root = '$PWD/root'" >>$BERTH_HOME/local.toml
                plug() {
                  put devices/pci0000:a$1/0000:a$1:00.0/numa_node $2; touch root/dev/nvidia$1
                  ln -s ../../../devices/pci0000:a$1/0000:a$1:00.0 root/sys/bus/pci/devices/
                }
                count() { await "[[ \\$(sinfo -ho %%G) =~ gpu:[^,]*:$1 ]]"; }
                show='echo "$CUDA_VISIBLE_DEVICES on $(grep -oP "Cpus_allowed_list:\\s*\\K.*" /proc/self/status)"'
                plug 0 1; plug 1 0; plug 2 1; plug 3 0
                sbatch -Q --hold --wrap true; count 4
                berth site init | grep -E '^(gpu_numa|links)'
                job --gpus=2 --wrap "$show"
                job --gpus=1 --wrap "$show"
                mv $BERTH_HOME/gpus/0 gone; rm root/dev/nvidia0 root/sys/bus/pci/devices/0000:a0:00.0; count 3
                job --gpus=2 --wrap "$show"
                job --gpus=1 --wrap "$show"
                """.formatted(first, others));

        assertThat(said)
                .isEqualTo("""
                gpu_numa_nodes = [1, 0, 1, 0]
                links = [{ kind = "nvlink", groups = ["1,3"], width = 1 }]
                1,3 on %1$s
                0 on %2$s
                0,2 on %1$s
                1 on %2$s
                """.formatted(first, CpuLists.format(cores.get(1).cpus())));
    }
}

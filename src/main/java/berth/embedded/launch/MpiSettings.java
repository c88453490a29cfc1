package berth.embedded.launch;

import berth.embedded.Setting;
import berth.model.Job;
import berth.os.Disk;
import berth.slurm.GpuText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What makes each mpirun keep to a job. The user's own values win. docs/reference/mpi.md lists them. */
final class MpiSettings {
    /** Open MPI binds to the machine's first cores, whichever the job has. The second name is that of version 5. */
    private static final Map<String, String> EVERYWHERE = Map.of(
            "OMPI_MCA_hwloc_base_binding_policy", "none",
            "PRTE_MCA_hwloc_default_binding_policy", "none");

    private static final Map<String, String> REHEARSING = Map.of(
            // Simulated cores are never bound.
            "I_MPI_PIN", "off",
            // Ranks that spin would starve each other on the few real ones.
            "I_MPI_WAIT_MODE", "1",
            "OMPI_MCA_mpi_yield_when_idle", "1",
            // Open MPI 5's default finds no route between nodes that have one address.
            "OMPI_MCA_reachable", "weighted",
            // UCX's other shared memory fails between user namespaces, and its TCP can hang MPICH at the end.
            "UCX_TLS", "self,sysv");

    /** Intel's mpirun would take these for the end of a tool's name. */
    private static final Pattern TOOL_SYNTAX = Pattern.compile("[\\s:;=@]");

    private MpiSettings() {}

    /** The command that salloc runs has neither the job's cores nor its masks, so mpirun must not fork ranks itself. */
    static Map<String, String> offTheNodes(Job job, Setting setting) {
        Map<String, String> defaults = defaults(job, setting);
        defaults.put("OMPI_MCA_ras_base_launch_orted_on_hn", "1");
        defaults.put("PRTE_MCA_ras_base_launch_orted_on_hn", "1");
        return defaults;
    }

    static Map<String, String> defaults(Job job, Setting setting) {
        var defaults = new TreeMap<>(EVERYWHERE);
        if (!setting.site().simulated()) {
            return defaults;
        }
        defaults.putAll(REHEARSING);
        // Open MPI shuns the loopback interface. This is not always set, since it clashes with a user's "exclude".
        if (hasNoNetwork()) {
            defaults.put("OMPI_MCA_btl_tcp_if_include", "lo");
        }
        String wrapper = Disk.name(setting.release().simulatedRank());
        if (!TOOL_SYNTAX.matcher(wrapper).find()) {
            defaults.put("I_MPI_GTOOL", "/bin/sh " + wrapper + ":all");
        }
        // Otherwise MPICH's mpirun gives the ranks on every node the first node's mask.
        if (masksDiffer(job)) {
            defaults.put("HYDRA_ENV", "none");
        }
        return defaults;
    }

    private static boolean masksDiffer(Job job) {
        List<String> masks = job.allocation().orElseThrow().shares().stream()
                .map(share -> GpuText.indices(share.devices()))
                .distinct()
                .toList();
        return masks.size() > 1;
    }

    /** The table of routes then has at most its heading. */
    private static boolean hasNoNetwork() {
        return Disk.read(Path.of("/proc/net/route"))
                .filter(table -> table.lines().count() <= 1)
                .isPresent();
    }
}

package berth;

import berth.model.CpuLists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The /sys, /proc and /dev of a made-up machine, complete enough for hwloc. As on Linux, a core's second thread is
 * numbered after every core's first.
 */
public final class SysfsTree {
    private final Path root;
    private final int cores;
    private final int threads;
    private final List<List<Integer>> domains = new ArrayList<>();
    private final List<Integer> socketOfDomain = new ArrayList<>();
    private int devices;

    public SysfsTree(Path root, int sockets, int domainsPerSocket, int coresPerDomain, int threads) {
        this.root = root;
        this.cores = sockets * domainsPerSocket * coresPerDomain;
        this.threads = threads;
        for (int domain = 0; domain < sockets * domainsPerSocket; domain++) {
            domains.add(cpus(domain * coresPerDomain, coresPerDomain));
            socketOfDomain.add(domain / domainsPerSocket);
        }
        int perSocket = cores / sockets;
        for (int cpu = 0; cpu < cores * threads; cpu++) {
            int core = cpu % cores;
            String folder = "sys/devices/system/cpu/cpu" + cpu + "/topology/";
            write(folder + "core_id", core % perSocket);
            write(folder + "physical_package_id", core / perSocket);
            writeSet(folder + "thread_siblings", folder + "thread_siblings_list", cpus(core, 1));
            writeSet(folder + "core_siblings", folder + "core_siblings_list", cpus(core - core % perSocket, perSocket));
        }
        write("sys/devices/system/cpu/online", "0-" + (cores * threads - 1));
        write("proc/sys/kernel/hostname", "made-up");
        writeDomains();
        allow("0-" + (cores * threads - 1), "0-63");
    }

    /** Two 64-core processors of four domains each. The GPUs are on the odd domains, and not in their order. */
    public static SysfsTree dgxA100(Path root) {
        var tree = new SysfsTree(root, 2, 4, 16, 2);
        int[] buses = {0x07, 0x0f, 0x47, 0x4e, 0x87, 0x90, 0xb7, 0xbd};
        int[] homes = {3, 3, 1, 1, 7, 7, 5, 5};
        IntStream.range(0, 8).forEach(gpu -> tree.nvidia(buses[gpu], homes[gpu], gpu ^ 2, "NVIDIA A100-SXM4-80GB"));
        return tree;
    }

    public static SysfsTree max1550(Path root) {
        var tree = new SysfsTree(root, 2, 1, 48, 2);
        int[] buses = {0x29, 0x3a, 0x9a, 0xca};
        for (int card = 0; card < 4; card++) {
            // The drivers number cards as they find them, which is not in PCI order.
            int minor = card * 3 % 4;
            String folder = tree.pci(buses[card], card / 2, 0x8086, 0x038000);
            tree.write(folder + "/drm/card" + minor + "/gt/gt0/id", 0);
            tree.write(folder + "/drm/card" + minor + "/gt/gt1/id", 1);
            tree.link("sys/class/drm/renderD" + (128 + minor) + "/device", folder);
            tree.write("dev/dri/renderD" + (128 + minor), "");
        }
        return tree;
    }

    /** Module ids follow neither the PCI addresses nor the device files. Modules 0 to 3 are on socket 0. */
    public static SysfsTree gaudi2(Path root) {
        var tree = new SysfsTree(root, 2, 1, 40, 2);
        int[] buses = {0x19, 0x1a, 0x43, 0x44, 0xb3, 0xb4, 0xcc, 0xcd};
        int[] modules = {2, 3, 0, 1, 6, 7, 4, 5};
        for (int card = 0; card < 8; card++) {
            String folder = tree.pci(buses[card], card / 4, 0x1da3, 0x120000);
            tree.write(folder + "/module_id", modules[card]);
            tree.write(folder + "/pci_addr", address(buses[card]));
            tree.link("sys/class/accel/accel" + (7 - card) + "/device", folder);
            tree.write("dev/accel/accel" + (7 - card), "");
        }
        return tree;
    }

    /** One 64-core processor of four domains, and four MI250X, which are eight devices. */
    public static SysfsTree mi250x(Path root) {
        var tree = new SysfsTree(root, 1, 4, 16, 2);
        int[] homes = {3, 3, 1, 1, 0, 0, 2, 2};
        String nodes = "sys/class/kfd/kfd/topology/nodes/";
        IntStream.range(0, 4).forEach(domain -> tree.write(nodes + domain + "/properties", "simd_count 0"));
        for (int die = 0; die < 8; die++) {
            int bus = 0xc1 + die / 2 * 8 + die % 2 * 5;
            tree.pci(bus, homes[die], 0x1002, 0x038000);
            tree.write(
                    nodes + (4 + die) + "/properties",
                    "simd_count 440\ngfx_target_version 90010\nlocation_id %d\ndrm_render_minor %d\nunique_id %d"
                            .formatted(bus << 8, 128 + die, 0xa0 + die));
            tree.write("dev/dri/renderD" + (128 + die), "");
        }
        return tree;
    }

    public Path root() {
        return root;
    }

    /** Its UUID is "GPU-" and its bus, as in "GPU-0f-beef". */
    public SysfsTree nvidia(int bus, int domain, int minor, String model) {
        pci(bus, domain, 0x10de, 0x030200);
        write("dev/nvidia" + minor, "");
        return write(
                "proc/driver/nvidia/gpus/" + address(bus) + "/information",
                "Model: \t\t %s\nGPU UUID: \t GPU-%02x-beef\nDevice Minor: \t %d".formatted(model, bus, minor));
    }

    /** Adds a domain of memory alone, next to this socket. */
    public SysfsTree memoryOnly(int socket) {
        domains.add(List.of());
        socketOfDomain.add(socket);
        writeDomains();
        return this;
    }

    /** As an affinity mask and a cpuset would. */
    public SysfsTree allow(String cpus, String memory) {
        return write("proc/self/status", "Cpus_allowed_list:\t" + cpus + "\nMems_allowed_list:\t" + memory);
    }

    /** As a device cgroup would, for which no access check succeeds. */
    public SysfsTree deny(String... files) {
        Stream.of(files).forEach(file -> change("dev/" + file, Files::delete));
        return this;
    }

    public SysfsTree write(String file, Object content) {
        return change(file, path -> Files.writeString(path, content + "\n"));
    }

    private String pci(int bus, int domain, int vendor, int kind) {
        String bridge = "sys/devices/pci0000:%02x/%s".formatted(bus - 1, address(bus - 1));
        String folder = bridge + "/" + address(bus);
        write(folder + "/vendor", "0x%04x".formatted(vendor));
        write(folder + "/device", "0x%04x".formatted(++devices));
        write(folder + "/class", "0x%06x".formatted(kind));
        write(folder + "/numa_node", domain);
        writeSet(folder + "/local_cpus", folder + "/local_cpulist", domain < 0 ? cpus(0, cores) : domains.get(domain));
        link("sys/bus/pci/devices/" + address(bus), folder);
        return folder;
    }

    private void writeDomains() {
        write("sys/devices/system/node/online", "0-" + (domains.size() - 1));
        write("sys/devices/system/node/has_memory", "0-" + (domains.size() - 1));
        for (int domain = 0; domain < domains.size(); domain++) {
            String folder = "sys/devices/system/node/node" + domain + "/";
            var distances = new StringJoiner(" ");
            for (int other = 0; other < domains.size(); other++) {
                boolean sameSocket = socketOfDomain.get(domain).equals(socketOfDomain.get(other));
                distances.add(other == domain ? "10" : sameSocket ? "12" : "32");
            }
            writeSet(folder + "cpumap", folder + "cpulist", domains.get(domain));
            write(folder + "distance", distances);
            write(folder + "meminfo", "Node " + domain + " MemTotal: 134217728 kB");
        }
    }

    private List<Integer> cpus(int firstCore, int count) {
        return IntStream.range(0, threads)
                .flatMap(thread -> IntStream.range(firstCore, firstCore + count).map(core -> core + thread * cores))
                .boxed()
                .toList();
    }

    private void writeSet(String maskFile, String listFile, List<Integer> cpus) {
        BigInteger mask = cpus.stream().reduce(BigInteger.ZERO, BigInteger::setBit, BigInteger::or);
        var words = new StringJoiner(",");
        for (int word = (cores * threads - 1) / 32; word >= 0; word--) {
            words.add(HexFormat.of().toHexDigits(mask.shiftRight(32 * word).intValue()));
        }
        write(maskFile, words).write(listFile, CpuLists.format(cpus));
    }

    private void link(String file, String target) {
        change(file, path -> Files.createSymbolicLink(path, path.getParent().relativize(root.resolve(target))));
    }

    private static String address(int bus) {
        return "0000:%02x:00.0".formatted(bus);
    }

    private interface Change {
        void make(Path file) throws IOException;
    }

    private SysfsTree change(String file, Change change) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            change.make(root.resolve(file));
            return this;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

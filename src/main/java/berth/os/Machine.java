package berth.os;

import berth.model.Core;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** This machine as this process may use it. Tests give it another root to read. */
public record Machine(Path root) {
    public static final Machine THIS = new Machine(Path.of("/"));
    private static final int START_TIME_FIELD = 19;

    /** Without its domain, as Slurm names nodes. */
    public String hostName() {
        return read("proc/sys/kernel/hostname").orElse("localhost").replaceFirst("\\..*", "");
    }

    /** Changes when the machine, or the container that this runs in, is restarted. */
    public String boot() {
        List<String> init = processFields("1");
        return read("proc/sys/kernel/random/boot_id").orElse("") + "/"
                + (init.isEmpty() ? "" : init.get(START_TIME_FIELD));
    }

    /** The fields of /proc/PID/stat after the program's name, or none if the process is hidden. */
    public List<String> processFields(String pid) {
        return read("proc/" + pid + "/stat")
                .map(stat -> Text.split(stat.substring(stat.lastIndexOf(')') + 2), ' '))
                .orElse(List.of());
    }

    /** The cores within the affinity mask, and no more of them than a cgroup's CPU quota can keep busy. */
    public List<Core> cores() {
        List<Integer> allowed = cpuList(field("proc/self/status", "Cpus_allowed_list:"));
        List<Integer> online =
                read("sys/devices/system/cpu/online").map(Machine::cpuList).orElse(allowed);
        var threadsByCore = new LinkedHashMap<String, List<Integer>>();
        for (int cpu : allowed) {
            if (online.contains(cpu)) {
                String core = read("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list")
                        .orElse(Integer.toString(cpu));
                threadsByCore.computeIfAbsent(core, _ -> new ArrayList<>()).add(cpu);
            }
        }
        long left = new Cgroups(root).cpuLimit().orElse(Long.MAX_VALUE);
        var cores = new ArrayList<Core>();
        for (List<Integer> threads : threadsByCore.values()) {
            if (left > 0) {
                cores.add(new Core(threads.subList(0, (int) Math.min(left, threads.size()))));
                left -= threads.size();
            }
        }
        return cores;
    }

    public Memory memory() {
        long installed = Long.parseLong(field("proc/meminfo", "MemTotal:").replace(" kB", "")) << 10;
        return Memory.ofBytes(
                Math.min(installed, new Cgroups(root).memoryLimitBytes().orElse(installed)));
    }

    private Optional<String> read(String file) {
        return Disk.read(root.resolve(file));
    }

    private String field(String file, String label) {
        return read(file).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst()
                .orElseThrow(() -> new Problem("cannot read " + label + " in /" + file + "; is /proc mounted?"));
    }

    /** Reads "0-3,8". */
    public static List<Integer> cpuList(String text) {
        var cpus = new ArrayList<Integer>();
        for (String range : Text.split(text, ',')) {
            List<String> ends = Text.split(range, '-');
            IntStream.rangeClosed(Integer.parseInt(ends.getFirst()), Integer.parseInt(ends.getLast()))
                    .forEach(cpus::add);
        }
        return cpus;
    }
}

package berth.os;

import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Memory;
import berth.model.Problem;
import berth.model.Text;
import berth.model.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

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

    /** None for the first process, and for one that is hidden. */
    public Optional<String> parentOf(String pid) {
        return processFields(pid).stream().skip(1).findFirst().filter(parent -> !parent.equals("0"));
    }

    /** Those that it was started with; none if it is another user's. */
    public Map<String, String> variablesOf(String pid) {
        return variables(Text.split(read("proc/" + pid + "/environ").orElse(""), '\0'));
    }

    /** Of two assignments to one name the first counts, as it does for getenv. */
    public static Map<String, String> variables(List<String> assignments) {
        var variables = new LinkedHashMap<String, String>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            if (equals > 0) {
                variables.putIfAbsent(assignment.substring(0, equals), assignment.substring(equals + 1));
            }
        }
        return variables;
    }

    /** Its affinity mask; none if it is hidden. */
    public List<Integer> cpusOf(String pid) {
        return cpuList(
                optionalField("proc/" + pid + "/status", "Cpus_allowed_list:").orElse(""));
    }

    /** The cores within the affinity mask, and no more of them than a cgroup's CPU quota can keep busy. */
    public List<Core> cores() {
        long left = cpuQuota().orElse(Long.MAX_VALUE);
        var cores = new ArrayList<Core>();
        for (Core core : allowedCores()) {
            if (left > 0) {
                cores.add(new Core(
                        core.cpus().subList(0, (int) Math.min(left, core.cpus().size()))));
                left -= core.cpus().size();
            }
        }
        return cores;
    }

    /** The cores within the affinity mask, each with those of its threads that the mask has. */
    public List<Core> allowedCores() {
        return new Processors(root).cores(cpuList(field("proc/self/status", "Cpus_allowed_list:")));
    }

    /** How many CPUs this process's cgroups let it keep busy. */
    public OptionalLong cpuQuota() {
        return new Cgroups(root).cpuLimit();
    }

    /** The whole machine's domains and sockets, with no slots. Memory that a cgroup forbids counts as absent. */
    public Topology topology() {
        return new Processors(root)
                .topology(
                        optionalField("proc/self/status", "Mems_allowed_list:").map(Machine::cpuList));
    }

    /** This process's, such as "bind:0" or "interleave:0-1", unless it is the default. */
    public Optional<String> memoryPolicy() {
        // Each further line has the kernel walk more page tables.
        try (InputStream maps = Files.newInputStream(root.resolve("proc/self/numa_maps"))) {
            return Text.decode(maps.readNBytes(64))
                    .lines()
                    .limit(1)
                    .flatMap(line -> Text.words(line, ' ').stream())
                    .skip(1)
                    .findFirst()
                    .filter(policy -> !policy.equals("default"));
        } catch (IOException kernelWithoutNuma) {
            return Optional.empty();
        }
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
        return optionalField(file, label)
                .orElseThrow(() -> new Problem("cannot read " + label + " in /" + file + "; is /proc mounted?"));
    }

    private Optional<String> optionalField(String file, String label) {
        return read(file).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(label))
                .map(line -> line.substring(label.length()).strip())
                .findFirst();
    }

    /** Reads "0-3,8". Anything else is an empty list, which the kernel writes as an empty line. */
    public static List<Integer> cpuList(String text) {
        return CpuLists.parse(text).orElse(List.of());
    }
}

package berth.os.proc;

import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What /proc tells of somebody's process. Reading it blocks while that process is stuck in a driver.
 *
 * @param name its program's, in at most 15 bytes
 */
public record ProcessInfo(long pid, String name, String command, String user) {
    private static final int LONGEST_COMMAND = 1000;
    private static final int MOST_ANCESTORS = 64;
    private static final String FIRST_PID_NAMESPACE = "pid:[4026531836]";

    public static Optional<ProcessInfo> of(long pid) {
        Path folder = Path.of("/proc/" + pid);
        try {
            String name =
                    Text.decode(Files.readAllBytes(folder.resolve("comm"))).strip();
            String command = Disk.read(folder.resolve("cmdline"))
                    .orElse("")
                    .replace('\0', ' ')
                    .strip();
            return Optional.of(new ProcessInfo(
                    pid,
                    name,
                    command.isEmpty() ? name : command.substring(0, Math.min(command.length(), LONGEST_COMMAND)),
                    Files.getOwner(folder).getName()));
        } catch (IOException hiddenOrGone) {
            return Optional.empty();
        }
    }

    public boolean exists() {
        return Files.exists(Path.of("/proc/" + pid));
    }

    /** Its own id, then its parent's, and so on. */
    public List<Long> lineage() {
        var pids = new ArrayList<Long>();
        for (long next = pid; next > 1 && pids.size() < MOST_ANCESTORS; ) {
            pids.add(next);
            List<String> fields = Machine.THIS.processFields(Long.toString(next));
            next = fields.size() < 2 ? 0 : Long.parseLong(fields.get(1));
        }
        return pids;
    }

    /** As it was when the process started. Empty too if the process is another user's. */
    public static Optional<String> variable(long pid, String name) {
        return Text.split(Disk.read(Path.of("/proc/" + pid + "/environ")).orElse(""), '\0').stream()
                .filter(assignment -> assignment.startsWith(name + "="))
                .map(assignment -> assignment.substring(name.length() + 1))
                .findFirst();
    }

    /**
     * In a container a driver may give the host's process ids, and another process may have the same number in here.
     * This is such a namesake if it plainly has none of the device's files open.
     */
    public boolean isNamesake(List<String> deviceFiles) {
        try {
            if (deviceFiles.stream().noneMatch(file -> Files.exists(Path.of(file)))
                    || target(Path.of("/proc/self/ns/pid")).equals(FIRST_PID_NAMESPACE)) {
                return false;
            }
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + pid + "/fd"))) {
                List<String> open = descriptors.map(ProcessInfo::target).toList();
                return open.stream().anyMatch(file -> !file.isEmpty()) && Collections.disjoint(open, deviceFiles);
            }
        } catch (IOException | UncheckedIOException hiddenOrGone) {
            return false;
        }
    }

    private static String target(Path link) {
        try {
            return Files.readSymbolicLink(link).toString();
        } catch (IOException closed) {
            return "";
        }
    }
}

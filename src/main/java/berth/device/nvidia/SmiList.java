package berth.device.nvidia;

import berth.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code nvidia-smi -L} and {@code nvidia-smi topo -m} print. */
final class SmiList {
    private static final Pattern GPU = Pattern.compile("GPU (\\d{1,4}): (.+) \\(UUID: (\\S+)\\)");
    private static final Pattern MIG = Pattern.compile("MIG (\\S+) +Device +(\\d{1,4}): \\(UUID: (\\S+)\\)");
    private static final Pattern NO_HANDLE = Pattern.compile("Unable to determine the device handle.*: (.*)");

    sealed interface Line {}

    record Entry(int index, String name, String uuid, List<Instance> instances) implements Line {}

    record NoHandle(String cause) implements Line {}

    record Instance(int index, String profile, String uuid) {}

    private SmiList() {}

    static List<Line> parse(String output) {
        var lines = new ArrayList<Line>();
        for (String line : output.lines().map(String::strip).toList()) {
            Matcher gpu = GPU.matcher(line);
            Matcher mig = MIG.matcher(line);
            Matcher noHandle = NO_HANDLE.matcher(line);
            if (gpu.matches()) {
                lines.add(new Entry(Integer.parseInt(gpu.group(1)), gpu.group(2), gpu.group(3), new ArrayList<>()));
            } else if (mig.matches() && !lines.isEmpty() && lines.getLast() instanceof Entry parent) {
                parent.instances.add(new Instance(Integer.parseInt(mig.group(2)), mig.group(1), mig.group(3)));
            } else if (noHandle.matches()) {
                lines.add(new NoHandle(noHandle.group(1)));
            }
        }
        return lines;
    }

    /** How many NVLinks join two GPUs, by their indices. A path through switches is printed like a direct one. */
    static int nvlinks(String matrix, int from, int to) {
        List<List<String>> rows = matrix.replaceAll("\u001b\\[\\d*m", "")
                .lines()
                .filter(line -> line.contains("\t"))
                .map(line -> Text.split(line, '\t').stream().map(String::strip).toList())
                .toList();
        int column = rows.isEmpty() ? -1 : rows.getFirst().indexOf("GPU" + to);
        return rows.stream()
                .filter(row -> row.getFirst().equals("GPU" + from) && column > 0 && column < row.size())
                .map(row -> row.get(column))
                .filter(cell -> cell.matches("NV\\d{1,4}"))
                .mapToInt(cell -> Integer.parseInt(cell.substring(2)))
                .findFirst()
                .orElse(0);
    }
}

package berth.pin;

import static java.util.stream.Collectors.joining;

import berth.model.Core;
import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Text;
import berth.model.Topology;
import berth.model.Topology.Domain;
import berth.model.Topology.Slot;
import berth.model.Topology.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A task's simulated node as one variable, which stands in for sysfs, so that {@code berth pin} needs neither the
 * service nor the site file. After the version come words such as {@code socket/0/0-47}.
 */
public final class SimulatedNode {
    public static final String VARIABLE = "BERTH_SIMULATED_NODE";
    private static final String VERSION = "1";

    private SimulatedNode() {}

    /** {@code devices} are all the step's on the node, and {@code cpus} the task's own. */
    public static String describe(Node node, List<Device> devices, List<Integer> cpus) {
        var words = new ArrayList<>(
                List.of(VERSION, word("node", node.name(), node.threadsPerCore(), CpuLists.format(cpus))));
        for (Domain domain : node.topology().domains()) {
            String distances = domain.distances().stream().map(String::valueOf).collect(joining(","));
            words.add(word("domain", domain.id(), CpuLists.format(domain.cpus()), domain.hasMemory(), distances));
        }
        node.topology()
                .sockets()
                .forEach(socket -> words.add(word("socket", socket.id(), CpuLists.format(socket.cpus()))));
        for (Device device : devices) {
            String domain = Objects.toString(node.slotOf(device).domain(), "");
            words.add(word(
                    "device", device.index(), device.maker(), device.number(), device.tiles(), domain, device.id()));
        }
        return String.join(" ", words);
    }

    public static NodeView read(String description) {
        List<String> words = Text.split(description, ' ');
        try {
            if (words.getFirst().equals(VERSION)) {
                return read(words.stream()
                        .map(word -> Text.split(word, '/'))
                        .collect(Collectors.groupingBy(List::getFirst)));
            }
        } catch (IllegalArgumentException
                | IndexOutOfBoundsException
                | NoSuchElementException
                | ArithmeticException altered) {
            // It gets the same answer as another version.
        }
        throw new Problem(VARIABLE + " is not as this version of berth writes it; outside a rehearsal, unset it");
    }

    private static NodeView read(Map<String, List<List<String>>> words) {
        List<String> node = words.getOrDefault("node", List.of()).getFirst();
        int threads = Integer.parseInt(node.get(2));
        List<Core> cores = cpus(node.get(3)).stream()
                .collect(Collectors.groupingBy(cpu -> cpu / threads, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(Core::new)
                .toList();
        List<Domain> domains = words.getOrDefault("domain", List.of()).stream()
                .map(parts -> new Domain(
                        Integer.parseInt(parts.get(1)),
                        cpus(parts.get(2)),
                        Boolean.parseBoolean(parts.get(3)),
                        Text.words(parts.get(4), ',').stream()
                                .map(Integer::valueOf)
                                .toList()))
                .toList();
        List<Socket> sockets = words.getOrDefault("socket", List.of()).stream()
                .map(parts -> new Socket(Integer.parseInt(parts.get(1)), cpus(parts.get(2))))
                .toList();
        var devices = new ArrayList<Device>();
        var slots = new ArrayList<Slot>();
        for (List<String> parts : words.getOrDefault("device", List.of())) {
            int index = Short.parseShort(parts.get(1));
            devices.add(Device.of(parts.get(6), index, null, Device.Maker.valueOf(parts.get(2)))
                    .withNumber(Integer.parseInt(parts.get(3)))
                    .withTiles(Byte.parseByte(parts.get(4))));
            slots.addAll(Collections.nCopies(Math.max(0, index + 1 - slots.size()), Slot.UNKNOWN));
            slots.set(
                    index,
                    new Slot(parts.get(5).isEmpty() ? null : Integer.valueOf(parts.get(5)), List.of(), List.of()));
        }
        if (cores.isEmpty()) {
            throw new NoSuchElementException("no core");
        }
        return new NodeView(node.get(1), true, new Topology(domains, sockets, slots), devices, cores, null);
    }

    private static List<Integer> cpus(String list) {
        return CpuLists.parse(list).orElseThrow();
    }

    private static String word(Object... parts) {
        return Stream.of(parts).map(String::valueOf).collect(joining("/"));
    }
}

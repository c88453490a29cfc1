package berth.device;

import static java.util.Objects.requireNonNullElse;

import berth.model.Text;
import berth.os.Disk;
import berth.os.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The PCI devices, as sysfs shows them. Reading it wakes no device. Any thread may call it. */
final class PciBus {
    private final Path folder;
    private final Map<String, String> ids = new HashMap<>();

    PciBus(Path root) {
        this.folder = root.resolve("sys/bus/pci/devices");
    }

    /** Of the devices that match a {@link Backend#pciId}. Only those that are new since the last call are read. */
    synchronized List<String> addresses(String pciId) {
        List<String> all = List.of(requireNonNullElse(folder.toFile().list(), new String[0]));
        ids.keySet().retainAll(Set.copyOf(all));
        Predicate<String> wanted = Pattern.compile(pciId).asMatchPredicate();
        return all.stream()
                .filter(address -> wanted.test(
                        ids.computeIfAbsent(address, _ -> read(address, "vendor") + " " + read(address, "class"))))
                .sorted()
                .toList();
    }

    boolean has(Card card) {
        return card.busId() != null && Files.exists(folder.resolve(card.busId()));
    }

    Card located(Card card) {
        String address = card.busId();
        if (address == null || !has(card)) {
            return card;
        }
        String node = read(address, "numa_node");
        String cpus = read(address, "local_cpulist");
        return card.withLocality(new Card.Locality(
                node.matches("\\d{1,4}") ? Integer.valueOf(node) : null,
                cpus.matches("\\d{1,5}([-,]\\d{1,5})*") ? Machine.cpuList(cpus) : List.of(),
                bridges(address)));
    }

    /** A device's real path names every bridge above it: /sys/devices/pci0000:3a/0000:3a:00.0/0000:3b:00.0. */
    private List<String> bridges(String address) {
        try {
            List<String> path = Text.words(folder.resolve(address).toRealPath().toString(), '/');
            return path.subList(0, path.size() - 1).stream()
                    .dropWhile(name -> !name.matches("pci\\p{XDigit}+:\\p{XDigit}+"))
                    .toList();
        } catch (IOException removed) {
            return List.of();
        }
    }

    private String read(String address, String file) {
        return Disk.read(folder.resolve(address).resolve(file)).orElse("");
    }
}

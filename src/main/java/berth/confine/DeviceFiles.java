package berth.confine;

import berth.device.Card;
import berth.device.KernelFiles;
import berth.os.DeviceNumber;
import berth.os.Disk;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The device files of a machine's accelerators. Those that all holders need, such as /dev/kfd, are never among them. */
record DeviceFiles(Path root, List<Card> cards) {
    /** By folder. NVIDIA's first two capabilities are for administering MIG, and open no instance. */
    private static final Map<String, String> PATTERNS = Map.of(
            "dev", "nvidia\\d+",
            "dev/nvidia-caps", "nvidia-cap(?![012]$)\\d+",
            "dev/dri", "(card|renderD)\\d+",
            "dev/accel", "accel(_controlD)?\\d+");

    private static final Pattern MADE_ON_DEMAND = Pattern.compile("/dev/nvidia(-caps/nvidia-cap)?(\\d{1,6})");

    /** Whether its files are known. They are not under WSL, which has one file for all GPUs. */
    boolean canGuard(Card card) {
        return numbersOf(card).findAny().isPresent();
    }

    /**
     * Every accelerator's but these cards'. That includes those that berth does not schedule, such as a processor's own
     * graphics, which a runtime would otherwise count among the job's.
     */
    Set<DeviceNumber> allBut(Collection<Card> own) {
        var denied = new HashSet<DeviceNumber>();
        PATTERNS.forEach((folder, names) -> KernelFiles.list(root.resolve(folder), names)
                .forEach(file -> DeviceNumber.of(file).ifPresent(denied::add)));
        denied.addAll(numbersOf(cards));
        denied.removeAll(numbersOf(own));
        return denied;
    }

    /** Those of the other cards alone. MIG instances share their GPU's file, so it stays open if one of them does. */
    Set<DeviceNumber> ofCardsBut(Collection<Card> open) {
        var denied = new HashSet<>(numbersOf(cards));
        denied.removeAll(numbersOf(open));
        return denied;
    }

    private Set<DeviceNumber> numbersOf(Collection<Card> some) {
        return some.stream().flatMap(this::numbersOf).collect(Collectors.toSet());
    }

    private Stream<DeviceNumber> numbersOf(Card card) {
        return card.files().stream()
                .flatMap(file -> DeviceNumber.of(root.resolve(file.substring(1))).or(() -> unmade(file)).stream());
    }

    /** Any user can have nvidia-modprobe make a file that is missing. Its name ends in its minor number. */
    private Optional<DeviceNumber> unmade(String file) {
        Matcher name = MADE_ON_DEMAND.matcher(file);
        if (!name.matches()) {
            return Optional.empty();
        }
        String driver = name.group(1) == null ? "nvidia(?:-frontend)?" : "nvidia-caps";
        return Pattern.compile("(?m)^ *(\\d{1,4}) " + driver + "$")
                .matcher(Disk.read(root.resolve("proc/devices")).orElse(""))
                .results()
                .findFirst()
                .map(line -> new DeviceNumber(Integer.parseInt(line.group(1)), Integer.parseInt(name.group(2))));
    }
}

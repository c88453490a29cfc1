package berth.model;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@code --constraint} can ask of a device. "cc7.0" and "vram40g" mean "at least", so a device has every lower one
 * too. A card has the memory that it is sold with, though its driver may report a little less.
 */
public final class Features {
    private static final Pattern CAPABILITY = Pattern.compile("cc(\\d{1,2})\\.(\\d)");
    private static final Pattern MEMORY = Pattern.compile("vram([1-9]\\d{0,4})g");

    /** Those that are worth listing. A constraint may name any other. */
    private static final List<Integer> CAPABILITIES = List.of(50, 60, 61, 70, 75, 80, 86, 89, 90, 100, 120);

    private static final List<Integer> GIGABYTES = List.of(8, 12, 16, 24, 32, 40, 48, 64, 80, 96, 128, 192);

    private static final List<Integer> RARER_GIGABYTES = List.of(4, 5, 6, 10, 11, 20, 94, 141);

    private Features() {}

    public static boolean has(Device device, String feature) {
        if (device.features().contains(feature)) {
            return true;
        }
        if (device.capability() != null && feature.startsWith("cc")) {
            Matcher least = CAPABILITY.matcher(feature);
            return least.matches() && Integer.parseInt(least.group(1) + least.group(2)) <= device.capability();
        }
        if (device.memory() != null && feature.startsWith("vram")) {
            Matcher least = MEMORY.matcher(feature);
            return least.matches() && Integer.parseInt(least.group(1)) <= gigabytes(device.memory());
        }
        return false;
    }

    /** Of any of these devices, for showing. */
    public static List<String> of(List<Device> devices) {
        var named = new LinkedHashSet<String>();
        var capabilities = new TreeSet<Integer>();
        long mostMemory = 0;
        for (Device device : devices) {
            named.addAll(device.features());
            if (device.capability() != null) {
                int own = device.capability();
                capabilities.add(own);
                CAPABILITIES.stream().filter(lower -> lower < own).forEach(capabilities::add);
            }
            mostMemory = Math.max(mostMemory, device.memory() == null ? 0 : gigabytes(device.memory()));
        }
        capabilities.forEach(each -> named.add("cc" + capability(each)));
        for (int size : GIGABYTES) {
            if (size <= mostMemory) {
                named.add("vram" + size + "g");
            }
        }
        return List.copyOf(named);
    }

    /** 86 is "8.6". */
    public static String capability(int capability) {
        return capability / 10 + "." + capability % 10;
    }

    public static Optional<Integer> parseCapability(String text) {
        Matcher parts = CAPABILITY.matcher("cc" + text);
        return parts.matches() ? Optional.of(Integer.valueOf(parts.group(1) + parts.group(2))) : Optional.empty();
    }

    /** Every card has at least its sold size in decimal gigabytes: a T4 of "16 GB" has 15 GiB. */
    private static long gigabytes(Memory memory) {
        double decimal = memory.mebibytes() * 1.048576e-3;
        long size = memory.mebibytes() >> 10;
        for (List<Integer> sizes : List.of(GIGABYTES, RARER_GIGABYTES)) {
            for (int sold : sizes) {
                size = sold <= decimal ? Math.max(size, sold) : size;
            }
        }
        return size;
    }
}

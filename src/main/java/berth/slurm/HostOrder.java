package berth.slurm;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The order in which Slurm keeps nodes: by the part before the final number, and then by that number. */
public final class HostOrder {
    private record Key(String prefix, String number) {
        static Key of(String name) {
            int digits = name.length();
            while (digits > 0 && Character.isDigit(name.charAt(digits - 1))) {
                digits--;
            }
            return new Key(name.substring(0, digits), name.substring(digits));
        }
    }

    private HostOrder() {}

    public static List<String> sorted(Collection<String> names) {
        return names.stream()
                .map(Key::of)
                .sorted(Comparator.comparing(Key::prefix)
                        .thenComparingInt(key -> key.number.length())
                        .thenComparing(Key::number))
                .map(key -> key.prefix + key.number)
                .toList();
    }
}

package berth.view.device;

import static java.util.stream.Collectors.joining;

import berth.device.Card;
import berth.model.Device;
import berth.model.Indices;
import berth.model.Outage;
import berth.model.Text;
import berth.slurm.Times;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Wording that the devices' tables and JSON share. */
public final class DeviceWords {
    private DeviceWords() {}

    public static String maker(Device.Maker maker) {
        return switch (maker) {
            case NVIDIA -> "NVIDIA";
            case INTEL -> "Intel";
            case AMD -> "AMD";
            case GAUDI -> "Gaudi";
        };
    }

    /** "0-3,8". Unlike Slurm's, the ranges have no step, so they can be given back as names of devices. */
    public static String ranges(BitSet numbers) {
        var ranges = new StringJoiner(",");
        for (int first = numbers.nextSetBit(0); first >= 0; first = numbers.nextSetBit(numbers.nextClearBit(first))) {
            int last = numbers.nextClearBit(first) - 1;
            ranges.add(first == last ? Integer.toString(first) : first + "-" + last);
        }
        return ranges.toString();
    }

    /** The CPUs nearest to a card, as taskset takes them: "0-23,48-71", or "0-94:2". */
    public static Optional<String> cpus(Card card) {
        var cpus = new BitSet();
        card.locality().cpus().forEach(cpus::set);
        return cpus.isEmpty() ? Optional.empty() : Optional.of(Indices.of(cpus).toString());
    }

    /** "drained since 2026-01-05T09:30:00: for the display". */
    public static String outage(Outage outage, ZoneId zone) {
        return "%s since %s: %s"
                .formatted(Text.word(outage.cause()), Times.date(outage.since(), zone), outage.reason());
    }

    /** Each on a line of its own, and made printable. */
    public static String lines(Stream<String> lines) {
        return lines.map(line -> Text.printable(line) + "\n").collect(joining());
    }
}

package berth.cli.device;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.device.Card;
import berth.device.KernelFiles;
import berth.engine.DeviceOrder;
import berth.engine.Survey.Entry;
import berth.model.Problem;
import berth.model.Text;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the devices that a user names: by index, range, NODE:INDEX, node, bus id, id, or the start of an id. */
record DeviceNames(ChosenDevices chosen) {
    private static final int MOST_DESCRIBED = 16;

    /** No leading zeros, since Intel's ids begin with "00000000-0000". */
    private static final Pattern INDICES = Pattern.compile("(?:(.+):)?(0|[1-9]\\d{0,3})(?:-(0|[1-9]\\d{0,3}))?");

    /** A word that names no device, and so may have been meant as something else. */
    static final class Unknown extends Problem {
        final String name;

        private Unknown(String name, String choices) {
            super("no device is named " + quoted(name) + "\n" + choices);
            this.name = name;
        }
    }

    /** Each word may be a list with commas, in which "gpu01:0,2" is two devices of gpu01. */
    List<Entry> resolve(List<String> words) {
        var found = new HashSet<DeviceOrder.Target>();
        for (String word : words) {
            String node = null;
            for (String name : Text.split(word, ',')) {
                Matcher indices = INDICES.matcher(name);
                if (indices.matches() && indices.group(1) != null) {
                    node = indices.group(1);
                }
                (indices.matches() ? byIndex(name, node, indices) : byName(name))
                        .forEach(entry -> found.add(ChosenDevices.identity(entry)));
            }
        }
        return matching(entry -> found.contains(ChosenDevices.identity(entry)));
    }

    private List<Entry> byIndex(String name, @Nullable String node, Matcher range) {
        if (node == null && chosen.severalNodes()) {
            throw new Problem("%s does not say which node; write NODE:%s%n%s".formatted(quoted(name), name, choices()));
        }
        int first = Integer.parseInt(range.group(2));
        int last = Integer.parseInt(requireNonNullElse(range.group(3), range.group(2)));
        if (last < first) {
            throw new Problem("the range %s runs backwards; write %d-%d".formatted(quoted(name), last, first));
        }
        List<Entry> found = matching(entry -> (node == null || node.equals(entry.node()))
                && entry.card().device().index() >= first
                && entry.card().device().index() <= last);
        if (found.size() < last - first + 1) {
            throw found.isEmpty()
                    ? unknown(name)
                    : new Problem("not every index in " + quoted(name) + " has a device\n" + choices());
        }
        return found;
    }

    /** A GPU's bus id or own id names all its MIG instances. */
    private List<Entry> byName(String name) {
        // -1 is xpumcli's word for all.
        List<Entry> exact = matching(entry -> name.equals("all")
                || name.equals("-1")
                || name.equals(entry.node())
                || name.equalsIgnoreCase(entry.card().id())
                || name.equalsIgnoreCase(entry.card().parent())
                || isAt(entry.card(), name));
        if (!exact.isEmpty()) {
            return exact;
        }
        List<Entry> begun =
                matching(entry -> !name.isEmpty() && entry.card().id().regionMatches(true, 0, name, 0, name.length()));
        if (begun.isEmpty()) {
            throw unknown(name);
        }
        if (begun.size() > 1) {
            throw new Problem("several ids begin with " + quoted(name) + "; give more of one:" + describe(begun));
        }
        return begun;
    }

    /** lspci often leaves out the domain. */
    private static boolean isAt(Card card, String busId) {
        return KernelFiles.busId(busId)
                .or(() -> KernelFiles.busId("0000:" + busId))
                .filter(named -> named.equals(card.busId()))
                .isPresent();
    }

    private List<Entry> matching(Predicate<Entry> test) {
        return chosen.devices().stream().filter(test).toList();
    }

    private Problem unknown(String name) {
        return new Unknown(name, choices());
    }

    private String choices() {
        List<Entry> all = chosen.devices();
        if (all.isEmpty()) {
            return "there is none to choose from";
        }
        return chosen.severalNodes() || chosen.simulated()
                ? "choose from " + chosen.subject(all)
                : "choose by index, bus id or id:" + describe(all);
    }

    private String describe(List<Entry> entries) {
        return entries.stream()
                .limit(MOST_DESCRIBED)
                .map(entry -> Stream.of(
                                chosen.label(entry),
                                entry.card().busId(),
                                entry.card().id(),
                                entry.card().model())
                        .filter(Objects::nonNull)
                        .map(Text::printable)
                        .collect(joining("  ", "\n  ", "")))
                .collect(joining("", "", entries.size() > MOST_DESCRIBED ? "\n  ..." : ""));
    }

    private static String quoted(String name) {
        return "'" + Text.printable(name) + "'";
    }
}

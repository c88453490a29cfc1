package berth.cli.device;

import static java.util.stream.Collectors.joining;

import berth.engine.DeviceOrder;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.model.Text;
import berth.view.device.DeviceWords;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The devices that a command is about, and what it calls them.
 *
 * @param severalNodes whether the survey has devices on more than one, so that an index alone names none
 */
record ChosenDevices(Survey survey, List<Entry> devices, boolean severalNodes) {
    private static final int MOST_NODES_NAMED = 12;

    static ChosenDevices of(Survey survey) {
        long nodes = survey.devices().stream().map(Entry::node).distinct().count();
        return new ChosenDevices(survey, survey.devices(), nodes > 1);
    }

    /** Those with these names, in the survey's order. */
    ChosenDevices only(List<String> names) {
        return new ChosenDevices(survey, new DeviceNames(this).resolve(names), severalNodes);
    }

    boolean simulated() {
        return survey.simulated();
    }

    /** "2", or "gpu01:2". */
    String label(Entry entry) {
        return prefix(entry.node()) + entry.card().device().index();
    }

    /** "0-2,5", or "gpu01:0-3 gpu02:1". */
    String labels(List<Entry> entries) {
        Map<String, List<Entry>> nodes = grouped(entries, Entry::node);
        String some = nodes.entrySet().stream()
                .limit(MOST_NODES_NAMED)
                .map(node -> prefix(node.getKey()) + indices(node.getValue()))
                .collect(joining(" "));
        int others = nodes.size() - MOST_NODES_NAMED;
        return others > 0 ? some + " and those of " + Text.count(others, "more node") : some;
    }

    /** "device 2", "simulated devices 0-3". */
    String subject(List<Entry> entries) {
        return (simulated() ? "simulated " : "") + (entries.size() == 1 ? "device " : "devices ") + labels(entries);
    }

    /** The groups keep the order of their first members. */
    static <K> Map<K, List<Entry>> grouped(List<Entry> entries, Function<Entry, K> key) {
        return entries.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** What tells a device from all others, whatever index it has by then. */
    static DeviceOrder.Target identity(Entry entry) {
        return new DeviceOrder.Target(entry.node(), entry.card().id());
    }

    private String prefix(String node) {
        return severalNodes ? node + ":" : "";
    }

    private static String indices(List<Entry> entries) {
        var indices = new BitSet();
        entries.forEach(entry -> indices.set(entry.card().device().index()));
        return DeviceWords.ranges(indices);
    }
}

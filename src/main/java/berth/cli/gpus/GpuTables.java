package berth.cli.gpus;

import static java.util.stream.Collectors.joining;

import berth.device.Quantities;
import berth.engine.NodeList;
import berth.model.Text;
import berth.slurm.HostList;
import berth.view.gpus.GpuModel;
import berth.view.text.Cell;
import berth.view.text.Column;
import berth.view.text.Screen;
import berth.view.text.Table;
import berth.view.text.Tint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The nodes, with those that are alike on one line, and the models. */
record GpuTables(Screen screen) {
    private static final Pattern AT_LEAST = Pattern.compile("(cc|vram)[\\d.]+g?");

    private static final Pattern BEFORE_A_TYPE = Pattern.compile("(^|,)gpu:(?=[^,]*:)");

    /** All that a line says of each of its nodes. */
    private record Look(String gpus, String features, String partitions, int free, String state, String rest) {
        List<String> hardware() {
            return List.of(gpus, features, partitions);
        }
    }

    private record Line(List<String> names, Look look) {}

    String nodes(List<NodeList.Entry> nodes) {
        var alike = new LinkedHashMap<List<String>, Map<Look, List<String>>>();
        for (NodeList.Entry node : nodes) {
            Look look = look(node);
            alike.computeIfAbsent(look.hardware(), _ -> new LinkedHashMap<>())
                    .computeIfAbsent(look, _ -> new ArrayList<>())
                    .add(node.name());
        }
        List<Line> lines = alike.values().stream()
                .flatMap(looks -> looks.entrySet().stream()
                        .map(each -> new Line(each.getValue(), each.getKey()))
                        .sorted(Comparator.comparingInt(line -> -line.look.free)))
                .toList();
        return new Table<Line>(List.of(
                        Column.<Line>left("NODES", line -> Cell.of(HostList.fold(line.names)))
                                .clippedTo(16),
                        Column.<Line>right("COUNT", line -> number(line.names.size()))
                                .droppable(2),
                        Column.<Line>left("PARTITIONS", line -> text(line.look.partitions))
                                .clippedTo(10),
                        Column.left("GPUS EACH", line -> text(line.look.gpus)),
                        Column.right("FREE EACH", line -> free(line.look.free)),
                        Column.left("STATE", line -> text(line.look.state)),
                        Column.<Line>left("FEATURES", line -> text(line.look.features))
                                .clippedTo(24),
                        Column.<Line>left("NOT FREE", line -> text(line.look.rest))
                                .clippedTo(12)
                                .droppable(1)))
                .render(lines, screen);
    }

    String models(List<GpuModel> models) {
        return new Table<GpuModel>(List.of(
                        Column.<GpuModel>left("MODEL", model -> Cell.of(name(model.kind())))
                                .clippedTo(24),
                        Column.right(
                                "MEMORY",
                                model ->
                                        Cell.of(Optional.ofNullable(model.kind().memory())
                                                .map(memory -> Quantities.bytes(memory.mebibytes() << 20)))),
                        Column.<GpuModel>right("NODES", model -> number(model.nodes()))
                                .droppable(2),
                        Column.right("GPUS", model -> number(model.gpus())),
                        Column.right("FREE", model -> free(model.free())),
                        Column.right("HELD", model -> number(model.held())),
                        Column.right("UNAVAILABLE", model -> number(model.unavailable())),
                        Column.<GpuModel>right("MOST FREE ON A NODE", model -> number(model.mostFreeOnANode()))
                                .droppable(1),
                        Column.<GpuModel>left("PARTITIONS", model -> text(String.join(",", model.partitions())))
                                .clippedTo(10)))
                .render(models, screen);
    }

    /** The type comes first, since that is what a job asks for. */
    private static String name(GpuModel.Kind kind) {
        return kind.type() == null || kind.type().equals(kind.name())
                ? kind.name()
                : kind.type() + " (" + kind.name() + ")";
    }

    private static Look look(NodeList.Entry node) {
        return new Look(
                BEFORE_A_TYPE.matcher(node.gres()).replaceAll("$1"),
                String.join(",", features(node)),
                node.partitions().stream().map(NodeList.Membership::partition).collect(joining(",")),
                node.free(),
                node.state(),
                rest(node));
    }

    /** Of the features that mean "at least", the highest says it all. */
    private static List<String> features(NodeList.Entry node) {
        var shown = new LinkedHashMap<String, String>();
        for (String feature : node.asNode().allFeatures()) {
            Matcher ladder = AT_LEAST.matcher(feature);
            shown.put(
                    ladder.matches() && !node.features().contains(feature) ? " " + ladder.group(1) : feature, feature);
        }
        return List.copyOf(shown.values());
    }

    /** "2 held, 1 shared (3 shards free)", with what keeps jobs off the node where that leaves a GPU idle. */
    private static String rest(NodeList.Entry node) {
        var counts = new EnumMap<NodeList.Use, Integer>(NodeList.Use.class);
        node.gpus().forEach(gpu -> counts.merge(gpu.use(), 1, Integer::sum));
        Integer idle = counts.remove(NodeList.Use.IDLE);
        var parts = new StringJoiner(", ");
        counts.forEach((use, count) -> parts.add(count + " " + use.name().toLowerCase(Locale.ROOT)
                + (use == NodeList.Use.SHARED
                        ? node.freeShards()
                                .map(free -> " (" + Text.count(free, "shard") + " free)")
                                .orElse("")
                        : "")));
        node.closed().filter(_ -> idle != null).ifPresent(parts::add);
        return parts.toString();
    }

    private static Cell text(String text) {
        return text.isEmpty() ? Cell.MISSING : Cell.of(text);
    }

    private static Cell number(int number) {
        return Cell.of(Integer.toString(number));
    }

    private static Cell free(int count) {
        return number(count).tinted(count > 0 ? Tint.GREEN : Tint.PLAIN);
    }
}

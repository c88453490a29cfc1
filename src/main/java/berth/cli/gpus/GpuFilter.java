package berth.cli.gpus;

import berth.engine.NodeList;
import berth.model.Constraint;
import berth.model.Device;
import berth.model.Node;
import berth.model.Problem;
import berth.model.Text;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which GPUs to show. An empty list lets all through. */
record GpuFilter(
        List<String> partitions,
        List<String> types,
        @Nullable Constraint constraint) {
    /** The nodes with only their matching partitions and GPUs. Where there are none, it throws and says what there is. */
    List<NodeList.Entry> apply(List<NodeList.Entry> all) {
        if (all.isEmpty()) {
            return all;
        }
        return meetingTheConstraint(ofTheTypes(inThePartitions(all)));
    }

    private List<NodeList.Entry> inThePartitions(List<NodeList.Entry> nodes) {
        if (partitions.isEmpty()) {
            return nodes;
        }
        List<String> known = nodes.stream()
                .flatMap(node -> node.partitions().stream())
                .map(NodeList.Membership::partition)
                .distinct()
                .toList();
        for (String name : partitions) {
            if (!known.contains(name)) {
                throw none("no partition " + Text.shownWord(name) + " has GPUs", "those that do", known);
            }
        }
        return nodes.stream()
                .map(node -> node.withPartitions(node.partitions().stream()
                        .filter(each -> partitions.contains(each.partition()))
                        .toList()))
                .filter(node -> !node.partitions().isEmpty())
                .toList();
    }

    private List<NodeList.Entry> ofTheTypes(List<NodeList.Entry> nodes) {
        if (types.isEmpty()) {
            return nodes;
        }
        List<Device> devices = nodes.stream()
                .flatMap(node -> node.gpus().stream())
                .map(NodeList.Gpu::device)
                .toList();
        for (String type : types) {
            if (devices.stream().noneMatch(device -> device.isOfType(type))) {
                throw none(
                        "no GPU" + where() + " is of type " + Text.shownWord(type),
                        "the types",
                        devices.stream()
                                .flatMap(device -> Stream.ofNullable(device.type()))
                                .distinct()
                                .toList());
            }
        }
        return keeping(nodes, (_, device) -> types.stream().anyMatch(device::isOfType));
    }

    private List<NodeList.Entry> meetingTheConstraint(List<NodeList.Entry> nodes) {
        if (constraint == null) {
            return nodes;
        }
        List<NodeList.Entry> kept = keeping(nodes, constraint::isMetBy);
        if (kept.isEmpty()) {
            throw none(
                    "no %sGPU%s meets the constraint %s"
                            .formatted(
                                    types.isEmpty() ? "" : Text.printable(String.join(" or ", types)) + " ",
                                    where(),
                                    Text.shownWord(constraint.text())),
                    "their features",
                    nodes.stream()
                            .flatMap(node -> node.asNode().allFeatures().stream())
                            .distinct()
                            .toList());
        }
        return kept;
    }

    private static List<NodeList.Entry> keeping(List<NodeList.Entry> nodes, BiPredicate<Node, Device> wanted) {
        return nodes.stream()
                .map(entry -> {
                    Node node = entry.asNode();
                    return entry.withGpus(entry.gpus().stream()
                            .filter(gpu -> wanted.test(node, gpu.device()))
                            .toList());
                })
                .filter(entry -> !entry.gpus().isEmpty())
                .toList();
    }

    private String where() {
        return partitions.isEmpty() ? "" : " in " + Text.printable(String.join(" or ", partitions));
    }

    private static Problem none(String cause, String what, List<String> known) {
        return new Problem(
                cause + "; " + what + ": " + (known.isEmpty() ? "none" : Text.printable(String.join(", ", known))));
    }
}

package berth.pin;

import static java.util.stream.Collectors.joining;

import berth.model.CpuLists;
import berth.model.Device;
import java.util.List;
import java.util.Map;

/** The devices of a job whose cgroup denies it all the others. */
public record OpenDevices(List<Device> granted, List<Device> onNode) {
    /** Their indices on the node. It is set only in such a job. */
    public static final String VARIABLE = "BERTH_OPEN_GPUS";

    public Map<String, String> variables() {
        String indices = granted.stream()
                .map(Device::index)
                .sorted()
                .map(String::valueOf)
                .collect(joining(","));
        return granted.isEmpty() ? Map.of() : Map.of(VARIABLE, indices);
    }

    /** The node's devices for {@link DeviceMasks}. Those of a maker that the job has none of stay, so as to be hidden. */
    public List<Device> asRuntimesCount() {
        return onNode.stream()
                .filter(device -> isGranted(device) || own(device.maker()).isEmpty())
                .map(device -> isGranted(device) ? device.withNumber(numberOf(device)) : device)
                .toList();
    }

    /** Turns indices on the node into places among the devices that a process with these variables can open. */
    static List<Integer> placesOf(List<Integer> indices, Map<String, String> environment) {
        List<Integer> open =
                CpuLists.parse(environment.getOrDefault(VARIABLE, "")).orElse(List.of());
        return open.containsAll(indices) ? indices.stream().map(open::indexOf).toList() : indices;
    }

    /**
     * CUDA, Level Zero and ROCr count what they can open, in their usual order. A Gaudi's number is its place on the
     * board. Beside a MIG instance, or a GPU whose place is not known, only ids are safe.
     */
    private int numberOf(Device device) {
        List<Device> own = own(device.maker());
        if (device.maker() == Device.Maker.GAUDI) {
            return device.number();
        }
        return own.stream().anyMatch(each -> each.isMigInstance() || each.number() < 0)
                ? -1
                : (int) own.stream()
                        .filter(each -> each.number() < device.number())
                        .count();
    }

    private List<Device> own(Device.Maker maker) {
        return onNode.stream()
                .filter(device -> device.maker() == maker && isGranted(device))
                .toList();
    }

    private boolean isGranted(Device device) {
        return granted.stream().anyMatch(each -> each.id().equals(device.id()));
    }
}

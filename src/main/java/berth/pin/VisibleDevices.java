package berth.pin;

import berth.model.Device;
import berth.model.Topology;
import java.util.List;
import java.util.Map;

/** The devices that a process was given, read from its masks as their runtime would, and how to narrow those masks. */
public sealed interface VisibleDevices permits ListedDevices, LevelZeroDevices {
    /** In the runtime's order. */
    List<Cell> cells(Cell.Kind kind);

    /** What the runtime counts as a device. */
    Cell.Kind unit();

    /** The variables that leave one of the cells alone in sight. */
    Map<String, String> masks(Cell cell);

    /** The mask that says which devices a job has. */
    String variable();

    /** The values of that mask which mean these same devices. */
    List<String> spellings();

    /** With a slot for each cell's device. */
    Topology topology();

    /** A sentence on each thing that had to be assumed. */
    List<String> notes();

    /**
     * Where a node has devices of several makers, the first maker that shows any. Where none is to be found, as in a
     * container with no /sys, the masks are believed.
     *
     * @param toBeNarrowed false if the program will run under the masks as they are
     */
    static VisibleDevices of(NodeView view, Map<String, String> environment, boolean toBeNarrowed) {
        var grant = SlurmGrant.of(view.devices(), environment);
        List<Device.Maker> makers = view.devices().isEmpty()
                ? List.of(Device.Maker.values())
                : view.devices().stream().map(Device::maker).distinct().toList();
        List<VisibleDevices> sights = makers.stream()
                .<VisibleDevices>map(maker -> {
                    List<Device> own = view.devices().stream()
                            .filter(device -> device.maker() == maker)
                            .toList();
                    return maker == Device.Maker.INTEL && !own.isEmpty()
                            ? new LevelZeroDevices(view.topology(), own, grant, environment, toBeNarrowed)
                            : new ListedDevices(view.topology(), maker, own, grant, environment);
                })
                .toList();
        return sights.stream()
                .filter(visible -> !visible.cells(Cell.Kind.DEVICE).isEmpty())
                .findFirst()
                .orElse(sights.getFirst());
    }
}

package berth.pin;

import berth.model.Device;
import berth.model.Topology;
import java.util.List;
import java.util.Map;

/** The devices that a process was given, read from its masks as their runtime would, and how to narrow those masks. */
public sealed interface Sight permits ListedSight, LevelZeroSight {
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
    static Sight of(Premises premises, Map<String, String> environment, boolean toBeNarrowed) {
        var grant = Grant.of(premises.devices(), environment);
        List<Device.Maker> makers = premises.devices().isEmpty()
                ? List.of(Device.Maker.values())
                : premises.devices().stream().map(Device::maker).distinct().toList();
        List<Sight> sights = makers.stream()
                .<Sight>map(maker -> {
                    List<Device> own = premises.devices().stream()
                            .filter(device -> device.maker() == maker)
                            .toList();
                    return maker == Device.Maker.INTEL && !own.isEmpty()
                            ? new LevelZeroSight(premises.topology(), own, grant, environment, toBeNarrowed)
                            : new ListedSight(premises.topology(), maker, own, grant, environment);
                })
                .toList();
        return sights.stream()
                .filter(sight -> !sight.cells(Cell.Kind.DEVICE).isEmpty())
                .findFirst()
                .orElse(sights.getFirst());
    }
}

package berth.device;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Why a device runs below its speed. Being idle is no reason. {@link Metric#THROTTLE} holds a set of these. */
public enum Throttle {
    POWER(1),
    HEAT(2),
    /** An emergency brake, or the limit of the power supply. */
    HARDWARE(4),
    /** Somebody has set its clocks. */
    SETTING(8);

    private final int flag;

    Throttle(int flag) {
        this.flag = flag;
    }

    public static double flags(Set<Throttle> reasons) {
        return reasons.stream().mapToInt(reason -> reason.flag).sum();
    }

    public static List<Throttle> of(double flags) {
        return Stream.of(values())
                .filter(reason -> ((int) flags & reason.flag) != 0)
                .toList();
    }
}

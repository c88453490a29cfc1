package berth.device.nvidia;

import berth.device.Throttle;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** What the driver's flags mean, whichever source they come from. */
final class Conditions {
    static final String PROHIBITED = "its compute mode is Prohibited; root can change that with: nvidia-smi -c DEFAULT";
    static final String NEEDS_RESET = "its driver says that it needs a reset";
    static final String NEEDS_REBOOT = "its driver says that the machine needs a reboot";
    static final String INSTANCE_GONE = "the MIG instance no longer exists";

    private static final long CLOCKS_SET = 0x2 | 0x10 | 0x100;
    private static final long POWER_CAP = 0x4;
    private static final long HARDWARE_SLOWDOWN = 0x8;
    private static final long SOFTWARE_THERMAL = 0x20;
    private static final long HARDWARE_THERMAL = 0x40;
    private static final long POWER_BRAKE = 0x80;

    private Conditions() {}

    static String silent(String cause) {
        return "it does not answer: " + cause;
    }

    static double throttle(long bits) {
        Set<Throttle> reasons = EnumSet.noneOf(Throttle.class);
        if ((bits & CLOCKS_SET) != 0) {
            reasons.add(Throttle.SETTING);
        }
        if ((bits & POWER_CAP) != 0) {
            reasons.add(Throttle.POWER);
        }
        if ((bits & (SOFTWARE_THERMAL | HARDWARE_THERMAL)) != 0) {
            reasons.add(Throttle.HEAT);
        }
        // The hardware's slowdown is also flagged when heat is its cause.
        if ((bits & POWER_BRAKE) != 0 || (bits & (HARDWARE_SLOWDOWN | HARDWARE_THERMAL)) == HARDWARE_SLOWDOWN) {
            reasons.add(Throttle.HARDWARE);
        }
        return Throttle.flags(reasons);
    }

    /** A row that waits to be replaced only for corrected errors still holds its data. */
    static Optional<String> remapping(boolean anyUncorrected, boolean pending, boolean failed) {
        if (failed) {
            return Optional.of("a faulty row of its memory could not be replaced, so it needs repair");
        }
        return pending && anyUncorrected
                ? Optional.of("a faulty row of its memory is in use until the GPU is reset")
                : Optional.empty();
    }
}

package berth.device.nvidia;

/** A place in the driver's list of GPUs. */
sealed interface Slot permits Gpu, Slot.Denied, Slot.Unreadable {
    /** This user may not open it, as under a devices cgroup. CUDA does not count it. */
    record Denied() implements Slot {}

    /** It does not answer, as when it has fallen off the bus. */
    record Unreadable(String fault) implements Slot {}
}

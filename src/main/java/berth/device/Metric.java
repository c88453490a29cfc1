package berth.device;

/** What can be read from a device or a tile. Whatever a vendor does not report is left out of the reading. */
public enum Metric {
    /** The part of the time in which anything ran. */
    UTILISATION(Unit.PERCENT),
    POWER(Unit.WATTS),
    POWER_CAP(Unit.WATTS),
    /** Only grows, from an arbitrary start. It falls only if the driver or the probe is restarted. */
    ENERGY(Unit.JOULES),
    FREQUENCY(Unit.MEGAHERTZ),
    MEDIA_FREQUENCY(Unit.MEGAHERTZ),
    TEMPERATURE(Unit.CELSIUS),
    /** At which the device slows itself down. */
    TEMPERATURE_LIMIT(Unit.CELSIUS),
    MEMORY_TEMPERATURE(Unit.CELSIUS),
    MEMORY_USED(Unit.BYTES),
    MEMORY_TOTAL(Unit.BYTES),
    MEMORY_READ(Unit.BYTES_PER_SECOND),
    MEMORY_WRITE(Unit.BYTES_PER_SECOND),
    MEMORY_BANDWIDTH(Unit.PERCENT),
    EU_ACTIVE(Unit.PERCENT),
    EU_STALL(Unit.PERCENT),
    EU_IDLE(Unit.PERCENT),
    COMPUTE_ENGINES(Unit.PERCENT),
    RENDER_ENGINES(Unit.PERCENT),
    MEDIA_ENGINES(Unit.PERCENT),
    DECODER_ENGINES(Unit.PERCENT),
    ENCODER_ENGINES(Unit.PERCENT),
    ENHANCEMENT_ENGINES(Unit.PERCENT),
    COPY_ENGINES(Unit.PERCENT),
    THREE_D_ENGINES(Unit.PERCENT),
    PCIE_READ(Unit.BYTES_PER_SECOND),
    PCIE_WRITE(Unit.BYTES_PER_SECOND),
    PCIE_WIDTH(Unit.COUNT),
    /** What the card could use. Left out where the width means nothing, as on a GB10. */
    PCIE_FULL_WIDTH(Unit.COUNT),
    /** Over NVLink or Xe Link, both ways together. */
    LINK_THROUGHPUT(Unit.BYTES_PER_SECOND),
    RESETS(Unit.COUNT),
    PROGRAMMING_ERRORS(Unit.COUNT),
    DRIVER_ERRORS(Unit.COUNT),
    CACHE_ERRORS_CORRECTED(Unit.COUNT),
    CACHE_ERRORS_UNCORRECTED(Unit.COUNT),
    /** Like the other errors, since the driver was loaded. */
    MEMORY_ERRORS_CORRECTED(Unit.COUNT),
    MEMORY_ERRORS_UNCORRECTED(Unit.COUNT),
    /** See {@link Throttle}. */
    THROTTLE(Unit.FLAGS);

    public enum Unit {
        PERCENT,
        WATTS,
        JOULES,
        MEGAHERTZ,
        CELSIUS,
        BYTES,
        BYTES_PER_SECOND,
        COUNT,
        FLAGS
    }

    private final Unit unit;

    Metric(Unit unit) {
        this.unit = unit;
    }

    public Unit unit() {
        return unit;
    }
}

package berth.device;

/** The result of one health check on one device. A {@code FAILED} one takes the device out of service. */
public record Symptom(Check check, Grade grade, String detail) {
    public enum Check {
        DRIVER,
        ECC,
        THROTTLING,
        TEMPERATURE,
        PCIE
    }

    public enum Grade {
        UNKNOWN,
        OK,
        WARNING,
        FAILED
    }
}

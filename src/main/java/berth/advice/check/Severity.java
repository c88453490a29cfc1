package berth.advice.check;

public enum Severity {
    /** The job would be refused, or is sure to go wrong. No correct script gets one. */
    ERROR,
    /** The job would run, but most likely not as it was meant to. */
    WARNING
}

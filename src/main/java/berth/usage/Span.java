package berth.usage;

/** The part of a run that one sample stands for, in milliseconds from the run's start. */
record Span(long from, long to) {
    /** What a sample stands for when nothing is known of the time before it. */
    private static final long ALONE = 1000;

    Span {
        if (from < 0 || to <= from) {
            throw new IllegalArgumentException("not a span: " + from + " to " + to);
        }
    }

    /** A sample that comes after a gap. It does not reach back into what is already recorded. */
    static Span afterGap(long recorded, long at) {
        return new Span(Math.max(recorded, at - ALONE), at);
    }

    long millis() {
        return to - from;
    }

    double seconds() {
        return millis() / 1000.0;
    }
}

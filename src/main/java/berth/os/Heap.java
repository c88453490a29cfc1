package berth.os;

/**
 * Keeps a long-lived JVM small. The serial collector grows its old generation up to the largest heap, a quarter of the
 * machine's memory, before it first collects there.
 */
public final class Heap {
    private static final long SLACK_BYTES = 64L << 20;

    private static long liveBytes;

    private Heap() {}

    /** Collects only once the heap has more than doubled, so it may be called often. */
    public static synchronized void tidy() {
        if (usedBytes() > 2 * liveBytes + SLACK_BYTES) {
            System.gc();
            liveBytes = usedBytes();
        }
    }

    private static long usedBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}

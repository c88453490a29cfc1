package berth.model;

/** An amount of memory, in Slurm's unit. */
public record Memory(long mebibytes) {
    public static final Memory NONE = new Memory(0);

    public Memory {
        if (mebibytes < 0) {
            throw new IllegalArgumentException("negative memory: " + mebibytes);
        }
    }

    public static Memory ofBytes(long bytes) {
        return new Memory(bytes >> 20);
    }

    public long bytes() {
        return mebibytes << 20;
    }

    public Memory plus(Memory other) {
        return new Memory(Math.addExact(mebibytes, other.mebibytes));
    }

    /** Stops at zero: a node may have shrunk under the jobs that run on it. */
    public Memory minus(Memory other) {
        return new Memory(Math.max(0, mebibytes - other.mebibytes));
    }

    public Memory times(long factor) {
        return new Memory(Math.multiplyExact(mebibytes, factor));
    }

    /** Rounds down, but not to zero, which in a request means a whole node. */
    public Memory dividedBy(long parts) {
        return new Memory(Math.max(1, mebibytes / parts));
    }

    public boolean exceeds(Memory other) {
        return mebibytes > other.mebibytes;
    }

    /** Exact, in the largest unit that divides it, as Slurm writes and reads it. */
    @Override
    public String toString() {
        if (mebibytes == 0) {
            return "0";
        }
        if (mebibytes % (1 << 20) == 0) {
            return (mebibytes >> 20) + "T";
        }
        return mebibytes % 1024 == 0 ? (mebibytes >> 10) + "G" : mebibytes + "M";
    }
}

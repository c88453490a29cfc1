package berth.embedded.launch;

import berth.model.Text;
import berth.os.proc.Processes;

/**
 * A step's processes once their shepherd has been killed, and no longer makes them one family. They are known by a mark
 * that all of them inherit: the soft limit on file locks, which Linux does not enforce. Unlike a variable it survives
 * {@code env -i}, unlike a session it survives {@code setsid}, and unlike a pid it cannot pass to a stranger.
 */
record Remnants(Spool spool, StepId step) {
    /** Far above any limit that someone would set. */
    long mark() {
        return Text.hash(spool.socket(step)) >>> 2 | 1L << 61;
    }

    /** Returns once none is left, however long one that cannot be killed takes. */
    void kill() {
        long mark = mark();
        String assignment = Environments.SHEPHERD_VARIABLE + "=" + spool.socket(step);
        Processes.killAll(pid -> Processes.hasLockLimit(pid, mark) || Processes.hasVariable(pid, assignment));
    }
}

package berth.cli;

import berth.engine.Engine;
import berth.engine.Piece;
import berth.engine.Unreachable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/** Copies what is added to one of a job's output files. */
final class OutputTail {
    private static final int PIECE = 1 << 20;
    private static final Duration WHILE_CUT_OFF = Duration.ofMillis(200);

    private final Engine engine;
    private final String path;
    private final OutputStream destination;
    private Predicate<Piece> isTheJobs;
    private long offset;
    private boolean midLine;
    private boolean rewound;

    /** Nothing is copied until {@code isTheJobs} says that the file no longer holds another job's output. */
    OutputTail(Engine engine, String path, OutputStream destination, long offset, Predicate<Piece> isTheJobs) {
        this.engine = engine;
        this.path = path;
        this.destination = destination;
        this.offset = offset;
        this.isTheJobs = isTheJobs;
    }

    /** The job is known to have opened the file, whatever a file server's clock says. */
    void trust() {
        isTheJobs = _ -> true;
    }

    /** Copies one piece, so that a job that floods its output cannot keep Ctrl-C waiting. Throws if nobody reads. */
    boolean copyPiece() throws IOException {
        Piece piece;
        try {
            piece = engine.output(path, offset, PIECE);
        } catch (Unreachable _) {
            // There may be more, so the job's end must not be reported yet.
            LockSupport.parkNanos(WHILE_CUT_OFF.toNanos());
            return true;
        }
        if (piece.isOfSameVersionAs(Piece.NONE) || !isTheJobs.test(piece)) {
            return false;
        }
        trust();
        if (piece.fileSize() < offset) {
            offset = 0;
            rewound = true;
            return true;
        }
        byte[] bytes = piece.bytes();
        if (bytes.length > 0) {
            destination.write(bytes);
            offset += bytes.length;
            midLine = bytes[bytes.length - 1] != '\n';
        }
        return bytes.length > 0;
    }

    /** Whether the file has been emptied, and copied from its start again, since this was last asked. */
    boolean takeRewound() {
        boolean was = rewound;
        rewound = false;
        return was;
    }

    boolean endedMidLine() {
        return midLine;
    }
}

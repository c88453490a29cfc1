package berth.cli.run;

import berth.engine.Engine;
import berth.engine.Futures;
import berth.engine.Piece;
import berth.engine.Unreachable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies what is added to one of a job's output files. */
final class OutputTail {
    private static final int PIECE = 1 << 20;

    /** A look that takes longer goes on in the background, so that a dead network cannot keep Ctrl-C waiting. */
    private static final Duration BRIEFLY = Duration.ofMillis(200);

    /** A quiet file is left alone for so many times as long as a look takes, which spares a login node far away. */
    private static final int REST_FOR_LOOK = 30;

    private static final Duration LONGEST_REST = Duration.ofSeconds(2);

    /** {@code isLast} if it began after the job had ended, so that it misses nothing. */
    private record Look(CompletableFuture<Piece> piece, Instant began, boolean isLast) {}

    private final Engine engine;
    private final String path;
    private final OutputStream destination;
    private Predicate<Piece> isTheJobs;
    private long offset;
    private boolean midLine;
    private boolean rewound;
    private boolean jobEnded;
    private Instant lastNews = Instant.now();
    private Instant nextLook = Instant.EPOCH;
    private @Nullable Look look;

    /** Nothing is copied until {@code isTheJobs} says that the file no longer holds another job's output. */
    OutputTail(Engine engine, String path, OutputStream destination, long offset, Predicate<Piece> isTheJobs) {
        this.engine = engine;
        this.path = path;
        this.destination = destination;
        this.offset = offset;
        this.isTheJobs = isTheJobs;
    }

    /** The job has ended, and so is known to have opened the file, whatever a file server's clock says. */
    void trust() {
        isTheJobs = _ -> true;
        jobEnded = true;
    }

    /**
     * Copies one piece, so that a job that floods its output cannot keep Ctrl-C waiting. Returns whether there may be more
     * now. Throws if nobody reads.
     */
    boolean copyPiece() throws IOException {
        if (look == null && !jobEnded && Instant.now().isBefore(nextLook)) {
            return false;
        }
        Look current = look != null
                ? look
                : new Look(Futures.inBackground(() -> engine.output(path, offset, PIECE)), Instant.now(), jobEnded);
        look = current;
        if (!Futures.endsWithin(current.piece, BRIEFLY)) {
            return true;
        }
        look = null;
        try {
            boolean copied = copy(Futures.join(current.piece));
            planNextLook(current, copied);
            return copied || (jobEnded && !current.isLast);
        } catch (Unreachable _) {
            return true;
        }
    }

    private void planNextLook(Look last, boolean copied) {
        Instant now = Instant.now();
        lastNews = copied ? now : lastNews;
        nextLook = now.plus(Collections.min(List.of(
                Duration.between(lastNews, now).dividedBy(4),
                Duration.between(last.began, now).multipliedBy(REST_FOR_LOOK),
                LONGEST_REST)));
    }

    private boolean copy(Piece piece) throws IOException {
        if (piece.isOfSameVersionAs(Piece.NONE) || !isTheJobs.test(piece)) {
            return false;
        }
        isTheJobs = _ -> true;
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

package berth.engine;

import java.time.Instant;

/** Some bytes of a file, with the file's size and the time of its last change. */
@SuppressWarnings("ArrayRecordComponent")
public record Piece(byte[] bytes, long fileSize, Instant modified) {
    /** Of a file that is missing, cannot be read, or is a pipe or a device. */
    public static final Piece NONE = new Piece(new byte[0], 0, Instant.EPOCH);

    public boolean isOfSameVersionAs(Piece other) {
        return fileSize == other.fileSize && modified.equals(other.modified);
    }
}

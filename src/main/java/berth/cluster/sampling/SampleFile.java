package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;

import berth.json.Json;
import berth.model.Text;
import berth.usage.Recording;
import berth.usage.Series;
import berth.usage.SeriesFormat;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * One run's samples on one node. docs/reference/formats.md gives the layout. It is replaced in one step, but for its second line,
 * which is overwritten in place and has a checksum. Its parts come in the order in which readers can stop.
 *
 * @param moment null if it was being written
 * @param trouble why the sampler gave up before the job's end, or could not find its GPUs; null if neither happened
 */
record SampleFile(
        @Nullable Moment moment,
        Post post,
        Recording recording,
        @Nullable String trouble) {
    private record Totals(
            Post post, Recording recording, @Nullable String trouble) {
        Totals {
            requireNonNull(post);
            requireNonNull(recording);
        }
    }

    /** No job has enough devices on a node to come near it. */
    static final int LARGEST_BYTES = 8 << 20;

    private static final String FIRST_LINE = "berth-samples 1\n";

    /** Where the second line starts. */
    static final int MOMENT_OFFSET = FIRST_LINE.length();

    private static final int CHECKSUM_DIGITS = 8;

    /** The room, in bytes, to leave for moments like this one. */
    static int roomFor(Moment moment) {
        return Json.write(moment).length * 3 / 2 + 256;
    }

    /** The second line, without its newline; empty if it does not fit. */
    static Optional<byte[]> line(Moment moment, int room) {
        byte[] json = Json.write(moment);
        if (CHECKSUM_DIGITS + json.length > room) {
            return Optional.empty();
        }
        byte[] line = new byte[room];
        Arrays.fill(line, (byte) ' ');
        System.arraycopy(json, 0, line, CHECKSUM_DIGITS, json.length);
        System.arraycopy(Text.encode(checksum(line)), 0, line, 0, CHECKSUM_DIGITS);
        return Optional.of(line);
    }

    byte[] bytes(int room) {
        var out = new ByteArrayOutputStream();
        out.writeBytes(Text.encode(FIRST_LINE));
        out.writeBytes(line(requireNonNull(moment), room).orElseThrow());
        out.write('\n');
        out.writeBytes(Json.write(new Totals(post, recording.withSeries(Map.of()), trouble)));
        out.write('\n');
        out.writeBytes(SeriesFormat.write(recording.series()));
        return out.toByteArray();
    }

    /** Empty if it is damaged, of another version, or cut short of what is wanted. */
    static Optional<SampleFile> read(byte[] bytes, boolean withSeries) {
        int second = endOfLine(bytes, MOMENT_OFFSET);
        int third = endOfLine(bytes, second + 1);
        if (third >= bytes.length
                || !Text.decode(Arrays.copyOf(bytes, MOMENT_OFFSET)).equals(FIRST_LINE)) {
            return Optional.empty();
        }
        try {
            Totals totals = Json.read(Arrays.copyOfRange(bytes, second + 1, third), Totals.class);
            Map<String, Series> series =
                    withSeries ? SeriesFormat.read(Arrays.copyOfRange(bytes, third + 1, bytes.length)) : Map.of();
            return Optional.of(new SampleFile(
                    moment(Arrays.copyOfRange(bytes, MOMENT_OFFSET, second)),
                    totals.post,
                    totals.recording.withSeries(series),
                    totals.trouble));
        } catch (RuntimeException damaged) {
            // Damaged JSON fails in as many ways as its records have fields.
            return Optional.empty();
        }
    }

    private static @Nullable Moment moment(byte[] line) {
        return line.length > CHECKSUM_DIGITS
                        && Text.decode(Arrays.copyOf(line, CHECKSUM_DIGITS)).equals(checksum(line))
                ? Json.read(Arrays.copyOfRange(line, CHECKSUM_DIGITS, line.length), Moment.class)
                : null;
    }

    private static String checksum(byte[] line) {
        var sum = new CRC32();
        sum.update(line, CHECKSUM_DIGITS, line.length - CHECKSUM_DIGITS);
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    private static int endOfLine(byte[] bytes, int from) {
        int end = from;
        while (end < bytes.length && bytes[end] != '\n') {
            end++;
        }
        return end;
    }
}

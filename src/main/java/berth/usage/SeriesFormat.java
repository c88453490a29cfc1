package berth.usage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** Named series as bytes. docs/reference/formats.md gives the layout. */
public final class SeriesFormat {
    private static final byte VERSION = 1;
    private static final int HEAD_BYTES = Byte.BYTES + Long.BYTES + Short.BYTES;
    private static final int POINT_BYTES = Short.BYTES + Integer.BYTES + Float.BYTES + Double.BYTES;

    private SeriesFormat() {}

    public static byte[] write(Map<String, Series> all) {
        int size = all.entrySet().stream()
                .mapToInt(it -> HEAD_BYTES
                        + it.getKey().length()
                        + POINT_BYTES * it.getValue().points().size())
                .sum();
        ByteBuffer out = ByteBuffer.allocate(1 + size).put(VERSION);
        all.forEach((name, series) -> {
            out.put((byte) name.length()).put(name.getBytes(ISO_8859_1));
            out.putLong(series.step().toMillis())
                    .putShort((short) series.points().size());
            for (Series.Point point : series.points()) {
                out.putShort((short) point.slot()).putInt(Math.clamp(point.millis(), 1, Integer.MAX_VALUE));
                out.putFloat((float) point.mean()).putDouble(point.peak());
            }
        });
        return out.array();
    }

    /** Throws an {@link IllegalArgumentException} for bytes that are cut short, or of another version. */
    public static Map<String, Series> read(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            if (in.get() != VERSION) {
                throw new IllegalArgumentException("the series are of an unknown version");
            }
            var all = new LinkedHashMap<String, Series>();
            while (in.hasRemaining()) {
                byte[] name = new byte[Byte.toUnsignedInt(in.get())];
                in.get(name);
                all.put(new String(name, ISO_8859_1), readSeries(in));
            }
            return all;
        } catch (BufferUnderflowException cut) {
            throw new IllegalArgumentException("the series are cut short", cut);
        }
    }

    private static Series readSeries(ByteBuffer in) {
        Duration step = Duration.ofMillis(in.getLong());
        if (!step.isPositive()) {
            throw new IllegalArgumentException("a series has a step of " + step);
        }
        var points = new ArrayList<Series.Point>();
        for (int left = in.getShort(); left > 0; left--) {
            int slot = in.getShort();
            int millis = in.getInt();
            float mean = in.getFloat();
            double peak = in.getDouble();
            // Rounding may have lifted the mean of a flat slot over its peak.
            points.add(new Series.Point(slot, millis, Math.min(mean, peak), peak));
        }
        return new Series(step, points);
    }
}

package berth.device;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * A reading on its way from a probe. It travels too seldom for the JVM to compile much of its path, and as JSON it cost
 * more than it did to take.
 */
final class ReadingBytes {
    private static final List<Metric> METRICS = List.of(Metric.values());
    private static final int LONGEST_TEXT = 1000;
    private static final long UNKNOWN = -1;

    private ReadingBytes() {}

    static byte[] write(Reading reading) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.writeUTF(reading.device());
        write(reading.values(), out);
        out.writeInt(reading.tiles().size());
        for (Map<Metric, Double> tile : reading.tiles()) {
            write(tile, out);
        }
        out.writeBoolean(reading.clientsKnown());
        out.writeInt(reading.clients().size());
        for (Reading.Client client : reading.clients()) {
            out.writeLong(client.pid());
            out.writeLong(requireNonNullElse(client.memoryBytes(), UNKNOWN));
            write(client.engines(), out);
        }
        write(reading.faults(), out);
        return bytes.toByteArray();
    }

    static Reading read(byte[] bytes) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        String device = in.readUTF();
        Map<Metric, Double> values = values(in);
        var tiles = new ArrayList<Map<Metric, Double>>();
        for (int left = in.readInt(); left > 0; left--) {
            tiles.add(values(in));
        }
        boolean clientsKnown = in.readBoolean();
        var clients = new ArrayList<Reading.Client>();
        for (int left = in.readInt(); left > 0; left--) {
            long pid = in.readLong();
            long memory = in.readLong();
            clients.add(new Reading.Client(pid, memory == UNKNOWN ? null : memory, texts(in)));
        }
        return new Reading(device, values, tiles, clientsKnown, clients, texts(in));
    }

    private static void write(Map<Metric, Double> values, DataOutputStream out) throws IOException {
        out.writeByte(values.size());
        for (Map.Entry<Metric, Double> value : values.entrySet()) {
            out.writeByte(METRICS.indexOf(value.getKey()));
            out.writeDouble(value.getValue());
        }
    }

    /** A rate over no time is not a number, and so is no reading. */
    private static Map<Metric, Double> values(DataInputStream in) throws IOException {
        var values = new EnumMap<Metric, Double>(Metric.class);
        for (int left = in.readByte(); left > 0; left--) {
            Metric metric = METRICS.get(in.readByte());
            double value = in.readDouble();
            if (Double.isFinite(value)) {
                values.put(metric, value);
            }
        }
        return values;
    }

    private static void write(List<String> texts, DataOutputStream out) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            out.writeUTF(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
        }
    }

    private static List<String> texts(DataInputStream in) throws IOException {
        var texts = new ArrayList<String>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(in.readUTF());
        }
        return texts;
    }
}

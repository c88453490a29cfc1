package berth.os;

import berth.model.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/** The one encoding of messages, launch specs and exit records. docs/reference/formats.md describes it. */
public record Frame(String kind, List<byte[]> fields) {
    public static final String VERSION = "1";
    private static final int LARGEST = 256 << 20;
    private static final int FIELD_OVERHEAD = Integer.BYTES + 1;

    /** The objects around even an empty field, as bytes and as text. */
    private static final int MEMORY_PER_FIELD = 64;

    public Frame {
        fields = List.copyOf(fields);
    }

    /** Each field is written as its string. */
    public static Frame of(String kind, Object... fields) {
        return ofAll(kind, List.of(fields));
    }

    public static Frame ofAll(String kind, List<?> fields) {
        var encoded = new ArrayList<byte[]>(fields.size());
        for (Object field : fields) {
            encoded.add(Text.encode(field.toString()));
        }
        return new Frame(kind, encoded);
    }

    public static Frame ofVariables(Map<String, String> variables) {
        var encoded = new ArrayList<byte[]>(variables.size());
        variables.forEach((name, value) -> encoded.add(Text.encode(name + "=" + value)));
        return new Frame("environment", encoded);
    }

    /** Throws {@link EOFException} if the stream ends before a whole frame. */
    public static Frame read(InputStream in) throws IOException {
        return read(in, _ -> {});
    }

    /** {@code claim} is told of the memory that the frame is about to take, and refuses it by throwing. */
    public static Frame read(InputStream in, LongConsumer claim) throws IOException {
        int size = readExactly(in, Integer.BYTES).getInt();
        if (size < FIELD_OVERHEAD || size > LARGEST) {
            throw new IOException("a frame has the impossible size " + size);
        }
        claim.accept(size);
        ByteBuffer body = readExactly(in, size);
        var strings = new ArrayList<byte[]>();
        while (body.hasRemaining()) {
            int length = body.remaining() < FIELD_OVERHEAD ? -1 : body.getInt();
            if (length < 0 || length >= body.remaining()) {
                throw new IOException("a frame's field runs past its end");
            }
            claim.accept(MEMORY_PER_FIELD);
            byte[] string = new byte[length];
            if (body.get(string).get() != 0) {
                throw new IOException("a frame's field does not end in a NUL");
            }
            strings.add(string);
        }
        return new Frame(Text.decode(strings.getFirst()), strings.subList(1, strings.size()));
    }

    public static byte[] encode(List<Frame> frames) {
        int size = 0;
        for (Frame frame : frames) {
            size += Integer.BYTES + frame.size();
        }
        ByteBuffer bytes = ByteBuffer.allocate(size);
        for (Frame frame : frames) {
            put(bytes.putInt(frame.size()), Text.encode(frame.kind));
            for (byte[] field : frame.fields) {
                put(bytes, field);
            }
        }
        return bytes.array();
    }

    /** This frame, if it is of that kind. */
    public Frame expect(String expected, int leastFields) throws IOException {
        if (!kind.equals(expected) || fields.size() < leastFields) {
            throw new IOException("expected a frame \"" + expected + "\", not \"" + Text.printable(kind) + "\"");
        }
        return this;
    }

    public String text(int index) {
        return Text.decode(fields.get(index));
    }

    public long number(int index) {
        return Long.parseLong(text(index));
    }

    public boolean flag(int index) {
        return number(index) != 0;
    }

    public List<String> texts() {
        return fields.stream().map(Text::decode).toList();
    }

    /** In bytes, as it is sent. */
    public int size() {
        int size = FIELD_OVERHEAD + Text.encode(kind).length;
        for (byte[] field : fields) {
            size += FIELD_OVERHEAD + field.length;
        }
        return size;
    }

    private static void put(ByteBuffer bytes, byte[] string) {
        bytes.putInt(string.length).put(string).put((byte) 0);
    }

    private static ByteBuffer readExactly(InputStream in, int size) throws IOException {
        byte[] bytes = in.readNBytes(size);
        if (bytes.length < size) {
            throw new EOFException("the other side has gone");
        }
        return ByteBuffer.wrap(bytes);
    }
}

package berth.web.interactive;

import berth.web.interactive.Bridge.Signal;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/**
 * One connection over a {@link Bridge}, to be read by one thread and written by another. Each side sends only so many
 * frames that the other has not taken, so a reader who stops holds up no other channel and fills no memory.
 */
final class Channel extends InputStream {
    static final int LARGEST_DATA = 32_768;

    private static final int WINDOW = 64;
    private static final byte[] NOTHING = {};

    /** Of a terminal. */
    record Size(int columns, int rows) {
        private static final int MOST = 1000;

        /** Of text such as "80x24". Anything else is that size. */
        static Size parse(String text) {
            if (!text.matches("\\d{1,9}x\\d{1,9}")) {
                return new Size(80, 24);
            }
            int[] numbers = Arrays.stream(text.split("x", 2))
                    .mapToInt(number -> Math.clamp(Integer.parseInt(number), 2, MOST))
                    .toArray();
            return new Size(numbers[0], numbers[1]);
        }

        byte[] bytes() {
            return ByteBuffer.allocate(2 * Short.BYTES)
                    .putShort((short) columns)
                    .putShort((short) rows)
                    .array();
        }
    }

    private final Bridge bridge;
    private final int number;
    private final Queue<byte[]> arrived = new ArrayDeque<>();
    private ByteBuffer current = ByteBuffer.wrap(NOTHING);
    private int untaken;
    private boolean ended;

    Channel(Bridge bridge, int number) {
        this.bridge = bridge;
        this.number = number;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(current.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int most) throws IOException {
        if (most > 0 && !fill()) {
            return -1;
        }
        int size = Math.min(most, current.remaining());
        current.get(into, offset, size);
        return size;
    }

    void write(ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            byte[] piece = new byte[Math.min(bytes.remaining(), LARGEST_DATA)];
            bytes.get(piece);
            awaitRoom();
            bridge.send(number, Signal.DATA, piece);
        }
    }

    void resize(Size size) {
        bridge.send(number, Signal.RESIZE, size.bytes());
    }

    @Override
    public void close() {
        end();
        bridge.forget(number);
    }

    synchronized void receive(Signal signal, byte[] payload) {
        switch (signal) {
            case DATA -> arrived.add(payload);
            case TAKEN -> untaken--;
            default -> ended = true;
        }
        notifyAll();
    }

    /** What has arrived can still be read. */
    void end() {
        receive(Signal.CLOSE, NOTHING);
    }

    private boolean fill() throws IOException {
        while (!current.hasRemaining()) {
            synchronized (this) {
                while (arrived.isEmpty() && !ended) {
                    awaitNews();
                }
                if (arrived.isEmpty()) {
                    return false;
                }
                current = ByteBuffer.wrap(arrived.remove());
            }
            bridge.send(number, Signal.TAKEN, NOTHING);
        }
        return true;
    }

    private synchronized void awaitRoom() throws IOException {
        while (untaken >= WINDOW && !ended) {
            awaitNews();
        }
        if (ended) {
            throw new IOException("the connection to the job has ended");
        }
        untaken++;
    }

    @SuppressWarnings("WaitNotInLoop")
    private void awaitNews() throws InterruptedIOException {
        try {
            wait();
        } catch (InterruptedException stopping) {
            throw new InterruptedIOException();
        }
    }
}

package berth.service;

import berth.dialect.Relay;
import berth.model.Caller;
import berth.model.Text;
import berth.os.Frame;
import berth.os.Libc;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A relay at the other end of a connection. */
record RemoteRelay(Conversation conversation, Caller caller, String key, Optional<String> checkpoint) implements Relay {
    /** Far below the largest frame that a relay reads. */
    private static final int OUTPUT_PIECE = 1 << 20;

    @Override
    public void checkpoint(String token, String output) {
        conversation.tell(Frame.of("checkpoint", token, output));
    }

    @Override
    public void out(String text) {
        byte[] bytes = Text.encode(text);
        for (int start = 0; start < bytes.length; start += OUTPUT_PIECE) {
            byte[] piece = Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + OUTPUT_PIECE));
            conversation.tell(new Frame("out", List.of(piece)));
        }
    }

    @Override
    public void err(String text) {
        conversation.tell(Frame.of("err", text));
    }

    @Override
    public void attach(String shepherdSocket) {
        conversation.ask(Frame.of("attach", shepherdSocket));
    }

    @Override
    public <T> T await(CompletableFuture<T> future) {
        return conversation.await(future);
    }

    @Override
    public Status inspect(String path) {
        Frame status = conversation.ask(Frame.of("inspect", path));
        return new Status(Status.Kind.valueOf(status.text(0)), status.flag(1), status.flag(2));
    }

    @Override
    public byte[] read(String path, int limit) throws IOException {
        Frame content = conversation.ask(Frame.of("read", path, limit));
        if (content.flag(0)) {
            throw new IOException(Libc.errorText((int) content.number(0)));
        }
        return content.fields().get(1);
    }

    @Override
    public byte[] readInput(int limit) throws IOException {
        return read("", limit);
    }
}

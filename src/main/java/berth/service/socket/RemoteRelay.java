package berth.service.socket;

import berth.dialect.Attachment;
import berth.dialect.Relay;
import berth.dialect.StepNews;
import berth.engine.Host;
import berth.model.Caller;
import berth.model.Program;
import berth.model.Text;
import berth.os.Frame;
import berth.os.Libc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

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
    public void write(String path, byte[] content) throws IOException {
        Frame written = conversation.ask(new Frame("write", List.of(Text.encode(path), content)));
        if (written.flag(0)) {
            throw new IOException(Libc.errorText((int) written.number(0)));
        }
    }

    @Override
    public Optional<String> readLine() {
        return Optional.of(conversation.ask(Frame.of("read-line")).text(0))
                .filter(line -> !line.isEmpty())
                .map(line -> line.replaceFirst("\r?\n\\z", ""));
    }

    @Override
    public void farewell(String text) {
        conversation.tell(Frame.of("farewell", text));
    }

    @Override
    public void passToReal() {
        conversation.tell(Frame.of("pass"));
    }

    @Override
    public void outlastTerm() {
        conversation.ask(Frame.of("outlast"));
    }

    @Override
    public void attach(Attachment attachment, Consumer<StepNews> listener) {
        var fields = new ArrayList<Object>(
                List.of(attachment.shepherdSocket(), attachment.buffering(), attachment.appends() ? 1 : 0));
        attachment
                .tasks()
                .forEach(task -> fields.addAll(List.of(task.label(), task.input(), task.output(), task.error())));
        stay(Frame.ofAll("attach", fields), listener);
    }

    @Override
    public Optional<StepNews.Exit> hold(
            String shepherdSocket, Program program, int signal, Consumer<StepNews> listener) {
        var fields = new ArrayList<Object>(List.of(
                shepherdSocket, signal, program.folder(), program.environment().size()));
        fields.addAll(Frame.ofVariables(program.environment()).texts());
        fields.addAll(program.arguments());
        Frame detached = stay(Frame.ofAll("hold", fields), listener);
        return detached.fields().isEmpty() ? Optional.empty() : Optional.of(exit(detached, 0));
    }

    @Override
    public void expectLongWait() {
        conversation.expectLongWait();
    }

    @Override
    public void expectCostlyWork() {
        conversation.begin(Purpose.QUESTION);
    }

    @Override
    public <T> T await(CompletableFuture<T> future) {
        return conversation.await(future);
    }

    @Override
    public Host.Status inspect(String path) {
        Frame status = conversation.ask(Frame.of("inspect", path));
        return new Host.Status(Host.Status.Kind.valueOf(status.text(0)), status.flag(1), status.flag(2));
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

    /** Returns the relay's last answer. */
    private Frame stay(Frame instruction, Consumer<StepNews> listener) {
        Frame answer = conversation.ask(instruction);
        for (; !answer.kind().equals("detached"); answer = conversation.next()) {
            news(answer).ifPresent(listener);
        }
        return answer;
    }

    /** Empty for a kind that only a newer shepherd knows. */
    private static Optional<StepNews> news(Frame frame) {
        return switch (frame.kind()) {
            case "failed", "starved" -> {
                var tasks = new TreeMap<Integer, StepNews.Exit>();
                for (int at = 0; at < frame.fields().size(); at += 3) {
                    tasks.put((int) frame.number(at), exit(frame, at + 1));
                }
                yield Optional.of(new StepNews.Failed(tasks, frame.kind().equals("starved")));
            }
            case "tasks" ->
                Optional.of(new StepNews.Standing(
                        StepNews.Standing.Occasion.valueOf(frame.text(0)),
                        frame.texts().stream()
                                .skip(1)
                                .map(StepNews.Standing.State::valueOf)
                                .toList()));
            case "broken" ->
                Optional.of(new StepNews.Broken(
                        StepNews.Broken.Fault.valueOf(frame.text(0)), (int) frame.number(1), frame.text(2)));
            case "unopened" ->
                Optional.of(new StepNews.Unopened(
                        (int) frame.number(0), frame.text(1), Libc.errorText((int) frame.number(2))));
            default -> Optional.empty();
        };
    }

    private static StepNews.Exit exit(Frame frame, int at) {
        return new StepNews.Exit((int) frame.number(at), (int) frame.number(at + 1));
    }
}

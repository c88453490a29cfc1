package berth.device;

import berth.json.Json;
import berth.model.Device;
import berth.os.Frame;
import berth.os.Libc;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The probe process, which alone calls one vendor. It writes an inventory to its standard output, and then readings for
 * each request on its standard input. It ends when that is closed, even in the middle of a call that hangs. Meanwhile it
 * tells which device it is asking about.
 */
public final class ProbeMain {
    private ProbeMain() {}

    private record AnnouncedCalls(ProbeScope scope, OutputStream answers) implements DeviceCalls {
        @Override
        public <T> T about(String key, Supplier<T> calls, Function<String, T> instead) {
            Optional<String> reason = scope.reasonToSkip(key);
            if (reason.isPresent()) {
                return instead.apply(reason.get());
            }
            tell(Frame.of("asking", key));
            T answer = calls.get();
            tell(Frame.of("asked"));
            return answer;
        }

        private void tell(Frame news) {
            try {
                answers.write(Frame.encode(List.of(news)));
            } catch (IOException closed) {
                end();
            }
        }
    }

    static List<String> arguments(Backend backend, Setup setup, ProbeScope scope) {
        var arguments = new ArrayList<>(List.of(
                backend.maker().name(),
                setup.access(backend).library(),
                setup.root().toString()));
        arguments.addAll(scope.arguments());
        return arguments;
    }

    public static void main(String[] arguments) throws IOException {
        Backend backend = Backend.of(Device.Maker.valueOf(arguments[0]));
        var setup = new Setup(Path.of(arguments[2]), Map.of(backend.maker(), arguments[1]));
        ProbeScope scope = ProbeScope.parse(List.of(arguments).subList(3, arguments.length));
        var requests = new LinkedBlockingQueue<Frame>();
        // Libraries print, so the answers get a descriptor that they do not know.
        try (OutputStream answers = new FileOutputStream("/proc/self/fd/1")) {
            Libc.redirectOutputTo("/dev/null");
            Thread.ofPlatform().daemon().start(() -> listen(requests));
            try {
                serve(backend.open(setup.access(backend).with(new AnnouncedCalls(scope, answers))), requests, answers);
            } catch (RuntimeException | LinkageError | InterruptedException failure) {
                answers.write(Frame.encode(List.of(Frame.of("failure", failure))));
            }
        } finally {
            end();
        }
    }

    /** Loads what a probe uses, for the start-up cache. The C library stands in for the vendors'. */
    public static void rehearse(Path emptyFolder) throws IOException {
        for (Backend backend : Backend.ALL) {
            var setup = new Setup(emptyFolder, Map.of(backend.maker(), "libc.so.6"));
            Vendor vendor = backend.open(setup.access(backend));
            vendor.discover();
            vendor.read(VendorReader.USUAL);
        }
        Card card = Card.of(Device.of("a", 0, null, Device.Maker.NVIDIA), "GPU", "library");
        Reading reading = without(0, Reading.of(card.id(), Map.of(Metric.POWER, 1.5)));
        answer(
                List.of(Json.write(new Inventory(List.of(card), List.of())), ReadingBytes.write(reading)),
                OutputStream.nullOutputStream());
    }

    private static void serve(Vendor vendor, BlockingQueue<Frame> requests, OutputStream answers)
            throws IOException, InterruptedException {
        answer(List.of(Json.write(vendor.discover())), answers);
        long self = ProcessHandle.current().pid();
        while (true) {
            Set<Metric> wanted = EnumSet.noneOf(Metric.class);
            requests.take().texts().forEach(name -> wanted.add(Metric.valueOf(name)));
            var readings = new ArrayList<byte[]>();
            for (Reading reading : vendor.read(wanted)) {
                readings.add(ReadingBytes.write(without(self, reading)));
            }
            answer(readings, answers);
        }
    }

    /** Some drivers list whoever has asked them. */
    private static Reading without(long pid, Reading reading) {
        return reading.withClients(
                reading.clients().stream().filter(client -> client.pid() != pid).toList());
    }

    private static void answer(List<byte[]> fields, OutputStream answers) throws IOException {
        answers.write(Frame.encode(List.of(new Frame("answer", fields))));
    }

    private static void listen(BlockingQueue<Frame> requests) {
        try {
            while (true) {
                requests.add(Frame.read(System.in));
            }
        } catch (IOException closed) {
            end();
        }
    }

    /** Without a library's exit handlers, which may wait for the call that hangs. */
    private static void end() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Libc.exitAtOnce();
    }
}

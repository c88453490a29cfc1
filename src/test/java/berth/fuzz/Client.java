package berth.fuzz;

import berth.model.Text;
import berth.os.Disk;
import berth.os.Frame;
import berth.os.Link;
import berth.os.SocketFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Speaks to a real service as a relay would, but touches no file and runs nothing. It watches what each request costs. */
final class Client {
    private static final Duration MOST_CPU = Duration.ofSeconds(5);
    private static final long MOST_RESIDENT_KIB = 700 << 10;

    /** A service that has used no CPU for this long is waiting, as {@code squeue --iterate} has it do. */
    private static final long QUIET_MILLIS = 200;

    private final Path log;
    private final UnixDomainSocketAddress socket;
    private final ProcessHandle service;
    private long peakKib;

    Client(Path stateFolder, long pid) throws IOException {
        this.log = stateFolder.resolve("service.log");
        this.socket = new SocketFolder(stateFolder).address("socket");
        this.service = ProcessHandle.of(pid).orElseThrow();
    }

    /** What went wrong, if anything did. Each file that the service asks for has the {@code content}. */
    Optional<String> faultOf(List<Frame> request, String content) {
        Duration before = cpu();
        Link link = Link.connect(socket).orElse(null);
        if (link == null) {
            return Optional.of("the service has gone");
        }
        try (link) {
            boolean inTime = await(
                    CompletableFuture.runAsync(() -> converse(link, request, content), Thread::startVirtualThread),
                    before);
            return inTime ? logged().or(this::growth) : Optional.of("it takes too long");
        }
    }

    private boolean await(CompletableFuture<Void> end, Duration began) {
        for (Duration last = began, now; ; last = now) {
            try {
                end.get(QUIET_MILLIS, TimeUnit.MILLISECONDS);
                return true;
            } catch (TimeoutException notYet) {
                now = cpu();
                if (now.equals(last) || now.minus(began).compareTo(MOST_CPU) > 0) {
                    return now.equals(last);
                }
            } catch (InterruptedException | ExecutionException failure) {
                throw new AssertionError(failure);
            }
        }
    }

    private static void converse(Link link, List<Frame> request, String content) {
        try {
            link.send(request.toArray(Frame[]::new));
            while (true) {
                Frame frame = link.receive();
                switch (frame.kind()) {
                    case "exit", "result", "problem", "attach", "hold" -> {
                        return;
                    }
                    case "read" -> link.send(Frame.of("content", 0, content));
                    case "read-line" -> link.send(Frame.of("line", ""));
                    case "inspect" ->
                        link.send(Frame.of("status", frame.text(0).endsWith(".sh") ? "FILE" : "FOLDER", 1, 1));
                    case "write" -> link.send(Frame.of("written", 0));
                    case "outlast" -> link.send(Frame.of("outlasting"));
                    default -> {}
                }
            }
        } catch (IOException hungUp) {
            // Right for a malformed greeting. A crash shows in the log.
        }
    }

    /** The kind and the place of what the service has logged since the last look. */
    private Optional<String> logged() {
        try {
            String text = Text.decode(Files.readAllBytes(log));
            if (text.isEmpty()) {
                return Optional.empty();
            }
            Files.write(log, new byte[0]);
            return Optional.of(Stream.of("\\w+(Exception|Error)\\b", "at berth\\S+")
                    .flatMap(part ->
                            Pattern.compile(part).matcher(text).results().limit(1))
                    .map(MatchResult::group)
                    .collect(Collectors.joining(" ", "it logs a fault: ", "")));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Optional<String> growth() {
        long before = peakKib;
        peakKib = Disk.read(Path.of("/proc/" + service.pid(), "status")).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
        return Optional.of("it takes too much memory").filter(_ -> peakKib > before && peakKib > MOST_RESIDENT_KIB);
    }

    private Duration cpu() {
        return service.info().totalCpuDuration().orElse(Duration.ZERO);
    }
}

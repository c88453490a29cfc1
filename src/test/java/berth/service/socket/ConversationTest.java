package berth.service.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.model.Memory;
import berth.model.Problem;
import berth.model.ServiceLimits;
import berth.os.Frame;
import berth.os.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConversationTest {
    private static final Memory MEBIBYTE = new Memory(1);
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private final UserQuota quota = new UserQuota(() -> new ServiceLimits(10, 10, MEBIBYTE, 10, MEBIBYTE));
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private SocketChannel client;
    private Link link;

    @BeforeEach
    void connect(@TempDir Path folder) throws IOException {
        var address = UnixDomainSocketAddress.of(folder.resolve("socket"));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address)) {
            client = SocketChannel.open(address);
            link = new Link(server.accept());
        }
    }

    @AfterEach
    void hangUp() throws IOException {
        client.close();
        link.close();
        threads.close();
    }

    @Test
    void aClientThatStopsInTheMiddleOfItsRequestIsHungUpOn() throws IOException {
        client.write(ByteBuffer.wrap(Frame.encode(List.of(Frame.of("relay", "1", "squeue"))), 0, 9));
        assertThatThrownBy(conversation(Duration.ofMillis(1))::next).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aFrameIsRefusedByItsStatedSizeBeforeItIsRead() throws IOException {
        client.write(ByteBuffer.allocate(4).putInt(0, 200 << 20));
        assertThatThrownBy(conversation(FOR_EVER)::next)
                .isInstanceOf(Problem.class)
                .hasMessageContaining("transit_size");
    }

    @Test
    void emptyFieldsCountForTheMemoryThatTheyTake() throws IOException {
        client.write(ByteBuffer.wrap(Frame.encode(List.of(Frame.ofAll("arguments", Collections.nCopies(20_000, ""))))));
        assertThatThrownBy(conversation(FOR_EVER)::next)
                .isInstanceOf(Problem.class)
                .hasMessageContaining("transit_size");
    }

    @Test
    void aThirdCostlyRequestWaitsUntilAnotherRestsWhileOrdersGoOn() {
        Conversation first = conversation(FOR_EVER);
        first.begin(Purpose.QUESTION);
        new QuotaUse(quota).begin(Purpose.LISTING);
        var third = CompletableFuture.runAsync(() -> new QuotaUse(quota).begin(Purpose.QUESTION), threads);
        while (!quota.costlyTurns.hasQueuedThreads()) {
            assertThat(third).isNotDone();
            LockSupport.parkNanos(1_000_000);
        }
        new QuotaUse(quota).begin(Purpose.ORDER);
        assertThat(third).isNotDone();

        var waiting = CompletableFuture.runAsync(() -> first.await(new CompletableFuture<>()), threads);
        third.join();
        assertThat(waiting).isNotDone();
        quota.costlyTurns.release();
    }

    private Conversation conversation(Duration patience) {
        return new Conversation(link, new QuotaUse(quota), threads, patience);
    }
}

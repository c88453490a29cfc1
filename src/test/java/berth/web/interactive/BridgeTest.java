package berth.web.interactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import berth.engine.ChildProcess;
import berth.engine.Entrance;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both real ends, with a server that echoes in place of a job's program. */
@Timeout(120)
class BridgeTest {
    private static final Entrance TALKATIVE = behind("printf 'Welcome\\nberth-bri\\n'; exec \"$@\"");

    @TempDir
    Path folder;

    @Test
    void aReaderWhoStopsHoldsUpNoOtherChannelAndLosesNoByte() throws Exception {
        byte[] much = new byte[12 << 20];
        new Random(1).nextBytes(much);
        try (ServerSocketChannel _ = echoing();
                Bridge bridge = Bridge.through(TALKATIVE, folder.toString())) {
            Channel stalled = bridge.toSocket();
            Future<Boolean> written = write(stalled, much);
            for (int turn = 0; turn < 3; turn++) {
                try (Channel other = bridge.toSocket()) {
                    var _ = write(other, much);
                    assertThat(other.readNBytes(much.length)).isEqualTo(much);
                }
            }
            assertThat(written).as("the writer whose echo nobody reads").isNotDone();
            assertThat(stalled.readNBytes(much.length)).isEqualTo(much);
        }
    }

    @Test
    void aChannelEndsWhereNothingListensAndAllEndWithTheBridge() throws IOException {
        Bridge bridge = Bridge.through(TALKATIVE, folder.toString());
        assertThat(bridge.toSocket().read()).isEqualTo(-1);
        try (ServerSocketChannel _ = echoing()) {
            Channel open = bridge.toSocket();
            open.write(ByteBuffer.wrap(new byte[] {7}));
            assertThat(open.read()).isEqualTo(7);
            bridge.close();
            assertThat(open.read()).isEqualTo(-1);
            assertThat(bridge.keep()).isFalse();
            assertThat(bridge.toSocket().read()).isEqualTo(-1);
        }
    }

    @Test
    void aFolderThatOthersMayEnterOrThatIsALinkIsRefused() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder);
        assertThatThrownBy(() -> Bridge.through(TALKATIVE, link.toString())).hasMessageContaining("cannot enter");
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        assertThatThrownBy(() -> Bridge.through(TALKATIVE, folder.toString()))
                .hasMessageContaining("is not yours alone");
    }

    private static Entrance behind(String script) {
        return new Entrance("a shell", words -> {
            var all = new ArrayList<>(List.of("/bin/sh", "-c", script, "sh"));
            all.addAll(words);
            return new ProcessBuilder(all).start();
        });
    }

    private static Future<Boolean> write(Channel channel, byte[] bytes) {
        return ChildProcess.inBackground(() -> {
            channel.write(ByteBuffer.wrap(bytes));
            return true;
        });
    }

    private ServerSocketChannel echoing() throws IOException {
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                .bind(UnixDomainSocketAddress.of(folder.resolve("socket")));
        var _ = ChildProcess.inBackground(() -> {
            while (true) {
                SocketChannel client = server.accept();
                var _ = ChildProcess.inBackground(() -> {
                    try (client) {
                        return Channels.newInputStream(client).transferTo(Channels.newOutputStream(client));
                    }
                });
            }
        });
        return server;
    }
}

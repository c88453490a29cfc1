package berth;

import berth.engine.ChildProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A real sshd on loopback, which runs as the {@link Guest} and lets in only that user, with a key made for it. */
final class Sshd implements AutoCloseable {
    /** What the user's ssh configuration calls it. */
    static final String HOST = "cluster";

    private static final Path PROGRAM = Path.of("/usr/sbin/sshd");
    private static final int MOST_TRIES = 5;

    private static final String SERVER = """
            ListenAddress 127.0.0.1
            HostKey %1$s/host-key
            AuthorizedKeysFile %1$s/user-key.pub
            AuthenticationMethods publickey
            KexAlgorithms curve25519-sha256
            StrictModes no
            PidFile none
            """;

    private static final String CLIENT = """
            Include %2$s/config.d/*
            Host *
              HostName 127.0.0.1
              Port %3$d
              IdentityFile %1$s/user-key
              HostKeyAlias cluster
            """;

    private final Path folder;
    private Process process;

    /** Keeps its files in {@code folder}. The user logs in from {@code nearHome}, and arrives in {@code farHome}. */
    Sshd(Path folder, Path nearHome, Path farHome) throws IOException, InterruptedException {
        Lab.need(Files.isExecutable(PROGRAM), "sshd");
        this.folder = Files.createDirectories(folder);
        for (String key : List.of("host-key", "user-key")) {
            Login.run(
                    "ssh-keygen",
                    "-q",
                    "-t",
                    "ed25519",
                    "-N",
                    "",
                    "-f",
                    folder.resolve(key).toString());
        }
        Files.writeString(folder.resolve("config"), SERVER.formatted(folder));
        List<String> asGuest = Guest.prefix(folder.resolve("passwd"), farHome);
        Guest.give(folder);
        int port = listen(asGuest);

        Path client = nearHome.resolve(".ssh");
        Files.createDirectories(client.resolve("config.d"));
        Files.writeString(client.resolve("config"), CLIENT.formatted(folder, client, port));
        Files.setPosixFilePermissions(client.resolve("config"), PosixFilePermissions.fromString("rw-------"));
        Files.writeString(client.resolve("known_hosts"), HOST + " " + Files.readString(folder.resolve("host-key.pub")));
    }

    /** A port that was free may be taken before sshd binds it. */
    private int listen(List<String> asGuest) throws IOException, InterruptedException {
        Path log = folder.resolve("log");
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            int port = freePort();
            var words = new ArrayList<>(asGuest);
            words.addAll(List.of(PROGRAM.toString(), "-De", "-f", folder + "/config", "-p", Integer.toString(port)));
            process = new ProcessBuilder(words)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            while (!process.waitFor(Duration.ofMillis(10))) {
                if (Files.readString(log).contains("Server listening")) {
                    return port;
                }
            }
        }
        throw new AssertionError("sshd did not start: " + Files.readString(log));
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    long pid() {
        return process.pid();
    }

    /** A client's shared connection ends by itself once this end has gone. */
    @Override
    public void close() {
        new ChildProcess(process).kill();
    }
}

package berth.site;

import berth.os.Disk;
import berth.site.toml.Section;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Optional;

/** local.toml's [metrics]: where a shared service answers Prometheus. */
public record MetricsSettings(InetSocketAddress address, Path tokenFile) {
    static final String KEY = "metrics";

    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final int HIGHEST_PORT = 65_535;

    static Optional<MetricsSettings> read(Section top, boolean shared) {
        return top.section(KEY, "[metrics]").map(table -> {
            if (!shared) {
                throw top.problem(KEY, "is for a shared service; remove the table, and scrape `berth portal`");
            }
            return of(table.allowing("port", "address", "token_file"));
        });
    }

    private static MetricsSettings of(Section table) {
        return new MetricsSettings(
                new InetSocketAddress(
                        table.parsed(
                                        "address",
                                        MetricsSettings::literal,
                                        "an IP address in quotes, such as \"10.0.0.5\"")
                                .orElse(LOOPBACK),
                        table.number("port", 1, HIGHEST_PORT).orElseThrow(() -> table.missing("port"))),
                table.matching("token_file", LocalSettings.PATH, "an absolute path, in quotes")
                        .map(Disk::path)
                        .orElseThrow(() -> table.missing("token_file")));
    }

    /** A name would let a name server choose the network. Java would read "0" as every address. */
    private static Optional<InetAddress> literal(String text) {
        try {
            return Optional.of(InetAddress.ofLiteral(text)).filter(_ -> text.matches(".*:.*|(\\d+\\.){3}\\d+"));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }
}

package berth.service.export;

import berth.embedded.EmbeddedEngine;
import berth.engine.Survey;
import berth.metrics.Scrape;
import berth.model.Actor;
import berth.model.Problem;
import berth.service.answers.JobPages;
import berth.service.answers.NodeLists;
import berth.service.answers.Surveys;
import berth.service.settings.LoadedSite;
import berth.site.MetricsSettings;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link MetricsPort} open for as long as the settings ask for one. Until then no class of the server is loaded. */
public final class MetricsExport {
    private final EmbeddedEngine engine;
    private @Nullable MetricsPort port;

    private MetricsExport(EmbeddedEngine engine) {
        this.engine = engine;
    }

    /** Any user can take a port, and that must not keep the service from starting. */
    public static void begin(EmbeddedEngine engine, LoadedSite settings) {
        try {
            settings.exportThrough(new MetricsExport(engine)::follow);
        } catch (Problem problem) {
            System.err.println("berth: warning: metrics are not exported: " + problem.getMessage()
                    + "\nberth: warning: to try again, run `scontrol reconfigure`");
        }
    }

    /** If it throws, the port is as it was. */
    private void follow(Optional<MetricsSettings> wanted) {
        if (wanted.isEmpty()) {
            close();
            return;
        }
        InetSocketAddress address = wanted.get().address();
        MetricsToken token = MetricsToken.read(wanted.get().tokenFile());
        MetricsPort old = port;
        if (old != null && old.address().equals(address)) {
            old.admit(token);
            return;
        }
        // First, since a port cannot be held on every address while it is held on one.
        close();
        try {
            port = new MetricsPort(address, token, this::scrape);
        } catch (Problem unusable) {
            port = old == null ? null : old.reopened();
            throw unusable;
        }
    }

    private void close() {
        if (port != null) {
            port.close();
            port = null;
        }
    }

    private byte[] scrape() {
        return new Scrape(
                        () -> new Surveys(engine, Actor.ROOT).take(new Survey.Scope(null, Set.of(), false)),
                        new NodeLists(engine)::now,
                        new JobPages(engine, Actor.ROOT)::answer,
                        () -> Optional.of(engine.effort()))
                .text();
    }
}

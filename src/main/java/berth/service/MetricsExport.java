package berth.service;

import berth.embedded.EmbeddedEngine;
import berth.engine.Survey;
import berth.metrics.Scrape;
import berth.model.Actor;
import berth.model.Problem;
import berth.site.MetricsSettings;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a {@link MetricsPort} open for as long as the settings ask for one. Until then no class of the server is loaded. */
final class MetricsExport {
    private final EmbeddedEngine engine;
    private @Nullable MetricsPort port;

    private MetricsExport(EmbeddedEngine engine) {
        this.engine = engine;
    }

    /** Any user can take a port, and that must not keep the service from starting. */
    static void begin(EmbeddedEngine engine, LoadedSite settings) {
        try {
            settings.exportThrough(new MetricsExport(engine)::follow);
        } catch (Problem problem) {
            System.err.println("berth: warning: metrics are not exported: " + problem.getMessage()
                    + "\nberth: warning: to try again, run `scontrol reconfigure`");
        }
    }

    /** If it throws, the port is as it was. */
    private void follow(Optional<MetricsSettings> wanted) {
        MetricsPort old = port;
        if (wanted.isEmpty()) {
            port = null;
        } else if (old != null && old.address().equals(wanted.get().address())) {
            old.admit(MetricsToken.read(wanted.get().tokenFile()));
            return;
        } else {
            port = new MetricsPort(
                    wanted.get().address(), MetricsToken.read(wanted.get().tokenFile()), this::scrape);
        }
        if (old != null) {
            old.close();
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

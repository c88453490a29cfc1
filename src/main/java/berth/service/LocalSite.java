package berth.service;

import berth.device.Inventory;
import berth.device.Monitor;
import berth.device.Setup;
import berth.device.Wiring;
import berth.model.Site;
import berth.model.Text;
import berth.os.Machine;
import berth.os.Release;
import berth.site.LocalSettings;
import java.util.ArrayList;

/** This machine as a site: its settings, and whatever devices it has at the moment. */
public record LocalSite(LocalSettings settings, Release release) {
    public Setup setup() {
        return new Setup(settings.deviceRoot(), settings.libraries());
    }

    public Site with(Inventory found) {
        var notes = new ArrayList<>(found.notes());
        if (found.cards().isEmpty()) {
            notes.add("to rehearse on simulated GPUs: berth --on "
                    + Text.shellQuoted(release.exampleSite().toString()) + " ...");
        }
        return settings.site(Machine.THIS, found.devices(), Wiring.slots(found.cards()), notes);
    }

    /** Looks once, and leaves nothing running. */
    public Site discover() {
        try (var monitor = new Monitor(release, Inventory.EMPTY)) {
            monitor.setUp(setup(), Monitor.PATIENCE);
            return with(monitor.inventory());
        }
    }
}

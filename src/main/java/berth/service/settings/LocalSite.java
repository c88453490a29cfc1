package berth.service.settings;

import berth.device.Inventory;
import berth.device.Monitor;
import berth.device.Setup;
import berth.device.Wiring;
import berth.model.Confinement;
import berth.model.Device;
import berth.model.Site;
import berth.model.Text;
import berth.os.Machine;
import berth.os.Release;
import berth.site.LocalSettings;
import java.util.ArrayList;
import java.util.List;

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
        var scheduled = new ArrayList<>(found.devices());
        settings.fence().ifPresent(fence -> {
            scheduled.removeIf(fence::leavesOpen);
            notes.addAll(notesOn(fence, found.devices()));
        });
        return settings.site(Machine.THIS, scheduled, Wiring.slots(found.cards()), notes);
    }

    private static List<String> notesOn(Confinement.Fence fence, List<Device> devices) {
        return fence.openGpus().stream()
                .map(name -> devices.stream().anyMatch(device -> Confinement.Fence.names(name, device))
                        ? "GPU " + name + " is left out: it is kept for use outside jobs"
                        : "outside_gpus in local.toml names " + name + ", which is no GPU here")
                .toList();
    }

    /** Looks once, and leaves nothing running. */
    public Site discover() {
        try (var monitor = new Monitor(release, Inventory.EMPTY)) {
            monitor.setUp(setup(), Monitor.PATIENCE);
            return with(monitor.inventory());
        }
    }
}

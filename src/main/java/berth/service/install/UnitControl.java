package berth.service.install;

import berth.model.Problem;
import berth.os.Libc;
import berth.service.ServiceStatus;
import berth.service.Target;
import berth.service.client.ServiceClient;
import java.util.Optional;

/** Starts and stops an installed service through systemd, which would otherwise restart it or not know of it. */
public record UnitControl(ServiceClient service) {
    /** Empty unless it is systemd that runs this target's service. */
    public static Optional<UnitControl> of(Target target, ServiceClient service) {
        return target.equals(Server.TARGET) && Systemd.runsBerth()
                ? Optional.of(new UnitControl(service))
                : Optional.empty();
    }

    public ServiceStatus start() {
        return service.status().orElseGet(() -> {
            requireRoot("start");
            Systemd.startBerth();
            return service.start();
        });
    }

    /** Returns its last status, or empty if it was not running. It also ends systemd's tries to start it. */
    public Optional<ServiceStatus> stop() {
        requireRoot("stop");
        Optional<ServiceStatus> last = service.status();
        Systemd.stopBerth();
        // Somebody may have started one by hand.
        service.stop();
        return last;
    }

    /** For a service that does not answer. */
    public String whereabouts() {
        return "systemd has it as \"" + Systemd.stateOf(UnitFiles.SERVICE) + "\"; its log: sudo journalctl -u berth";
    }

    private static void requireRoot(String command) {
        if (Libc.currentUser().uid() != 0) {
            throw new Problem("systemd runs this machine's shared service, so only root can " + command
                    + " it: sudo berth service " + command);
        }
    }
}

package berth.cli;

import berth.cluster.Answers;
import berth.cluster.SlurmEngine;
import berth.cluster.ThisLoginNode;
import berth.engine.Engine;
import berth.engine.LocalHost;
import berth.model.Caller;
import berth.os.Release;
import berth.service.ServiceClient;
import berth.service.ServiceEngine;
import berth.service.Target;
import java.util.List;
import java.util.Optional;

/** What every command is given. */
public record Context(Caller caller, Console console, Release release) {
    Target target(Optional<String> option) {
        return Target.of(option, caller, release);
    }

    ServiceClient service(Target target) {
        return new ServiceClient(target, caller, release);
    }

    /** The one place where the kind of target matters. {@code here} is the machine that the user is at. */
    public Venue venue(Optional<String> option, LocalHost here) {
        return new Venue(engine(option, here), here, caller, true, List.of());
    }

    public Engine engine(Optional<String> option, LocalHost host) {
        return Target.named(option, caller).equals(SlurmEngine.TARGET)
                ? new SlurmEngine(
                        new ThisLoginNode(host, release, caller),
                        caller,
                        Answers.of(caller, SlurmEngine.TARGET),
                        console::warn)
                : new ServiceEngine(service(target(option)), host, console::warn);
    }
}

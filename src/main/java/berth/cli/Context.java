package berth.cli;

import berth.model.Caller;
import berth.os.Release;
import berth.service.ServiceClient;
import berth.service.Target;
import java.util.Optional;

/** What every command is given. */
record Context(Caller caller, Console console, Release release) {
    Target target(Optional<String> option) {
        return Target.of(option, caller);
    }

    ServiceClient service(Target target) {
        return new ServiceClient(target, caller, release);
    }
}

package berth.device;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which devices a probe may ask about, by their {@linkplain DeviceCalls keys}.
 *
 * @param only the one that is on trial; empty for all that are not skipped
 * @param skipped those to leave alone, each with the reason
 */
record ProbeScope(String only, Map<String, String> skipped) {
    static ProbeScope allBut(Map<String, String> skipped) {
        return new ProbeScope("", skipped);
    }

    static ProbeScope trialOf(String key) {
        return new ProbeScope(key, Map.of());
    }

    static ProbeScope parse(List<String> arguments) {
        var skipped = new HashMap<String, String>();
        for (int i = 1; i < arguments.size(); i += 2) {
            skipped.put(arguments.get(i), arguments.get(i + 1));
        }
        return new ProbeScope(arguments.getFirst(), skipped);
    }

    List<String> arguments() {
        var arguments = new ArrayList<>(List.of(only));
        skipped.forEach((key, reason) -> arguments.addAll(List.of(key, reason)));
        return arguments;
    }

    Optional<String> reasonToSkip(String key) {
        return only.isEmpty() || only.equals(key)
                ? Optional.ofNullable(skipped.get(key))
                : Optional.of("another device is on trial");
    }
}

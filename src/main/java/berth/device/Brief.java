package berth.device;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Which devices a probe may ask about, by their {@linkplain Questions places}.
 *
 * @param only the one that is on trial; empty for all that are not shunned
 * @param shunned those to leave alone, each with the reason
 */
record Brief(String only, Map<String, String> shunned) {
    static Brief allBut(Map<String, String> shunned) {
        return new Brief("", shunned);
    }

    static Brief trialOf(String place) {
        return new Brief(place, Map.of());
    }

    static Brief parse(List<String> arguments) {
        var shunned = new HashMap<String, String>();
        for (int i = 1; i < arguments.size(); i += 2) {
            shunned.put(arguments.get(i), arguments.get(i + 1));
        }
        return new Brief(arguments.getFirst(), shunned);
    }

    List<String> arguments() {
        var arguments = new ArrayList<>(List.of(only));
        shunned.forEach((place, reason) -> arguments.addAll(List.of(place, reason)));
        return arguments;
    }

    Optional<String> reasonToSkip(String place) {
        return only.isEmpty() || only.equals(place)
                ? Optional.ofNullable(shunned.get(place))
                : Optional.of("another device is on trial");
    }
}

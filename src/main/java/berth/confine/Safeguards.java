package berth.confine;

import java.util.List;

/** A service's whole account of what it enforces. */
public record Safeguards(List<Safeguard> all) {
    public Safeguards {
        all = List.copyOf(all);
    }
}

package berth.pin;

import berth.model.Core;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one rank gets.
 *
 * @param cell null where there is no device
 * @param cores with those of their threads that are the rank's
 * @param memory the ids of NUMA domains; none if they are not known
 */
public record Seat(int rank, @Nullable Cell cell, List<Core> cores, List<Integer> memory) {
    public Seat {
        cores = List.copyOf(cores);
        memory = List.copyOf(memory);
    }

    /** Core by core. */
    public List<Integer> cpus() {
        return Core.cpusOf(cores);
    }
}

package berth.cli.pin;

import berth.pin.Seat;
import java.util.List;

/** How firmly a rank's memory is kept on the NUMA nodes of its cores. */
enum MemoryPolicy {
    BIND,
    /** It goes elsewhere when those are full. */
    PREFER,
    NONE;

    /** Linux can prefer only one, and by itself prefers that of whichever core asks. */
    List<Integer> domains(Seat seat) {
        return this == NONE || (this == PREFER && seat.memory().size() > 1) ? List.of() : seat.memory();
    }
}

package berth.pin;

import java.util.List;

/**
 * Where one node's ranks go.
 *
 * @param seats by local rank
 * @param notes a sentence on each way in which the plan is uneven, or rests on something unknown
 */
public record Plan(List<Seat> seats, List<String> notes) {
    public Plan {
        seats = List.copyOf(seats);
        notes = List.copyOf(notes);
    }
}

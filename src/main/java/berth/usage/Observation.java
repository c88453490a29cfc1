package berth.usage;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Reading;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one reading of a GPU tells of one job.
 *
 * @param trust the longest time since the reading before that this one may stand for
 */
public record Observation(Card card, Reading reading, Activity activity, Duration trust) {

    /** A GPU that the job holds whole. All that happens there is the job's, whatever pids the driver reports. */
    public static Observation ofWhole(Card card, Reading reading, Duration trust) {
        return new Observation(card, reading, Activity.of(card.device().maker(), reading), trust);
    }

    /**
     * A GPU that the job holds shards of. Only its memory can be told from its neighbours'; the other readings count
     * only while it has the GPU to itself.
     *
     * @param own the job's processes
     * @param neighbours those of the other jobs that hold shards of it, one set for each job
     */
    public static Observation ofShard(
            Card card, Reading reading, Duration trust, Set<Long> own, List<Set<Long>> neighbours) {
        List<Reading.Client> clients = reading.clients();
        List<Reading.Client> mine =
                clients.stream().filter(client -> own.contains(client.pid())).toList();
        if (neighbours.isEmpty() || (!mine.isEmpty() && mine.size() == clients.size())) {
            // The counter would also cover any neighbour that came and went since it was last read.
            var values = new HashMap<>(reading.values());
            values.remove(Metric.ENERGY);
            return ofWhole(card, reading.withValues(values), trust);
        }
        boolean allAreNeighbours =
                clients.stream().allMatch(client -> neighbours.stream().anyMatch(pids -> pids.contains(client.pid())));
        if (reading.clientsKnown() && allAreNeighbours) {
            Reading nothing = Reading.of(card.id(), Map.of(Metric.UTILISATION, 0.0, Metric.MEMORY_USED, 0.0));
            return new Observation(card, nothing, Activity.IDLE, trust);
        }
        boolean allIdle = Activity.of(card.device().maker(), reading) == Activity.IDLE;
        return new Observation(
                card, Reading.of(card.id(), memoryOf(mine)), allIdle ? Activity.IDLE : Activity.UNKNOWN, trust);
    }

    private static Map<Metric, Double> memoryOf(List<Reading.Client> clients) {
        List<Long> known = clients.stream()
                .flatMap(client -> Stream.ofNullable(client.memoryBytes()))
                .toList();
        return known.isEmpty() || known.size() < clients.size()
                ? Map.of()
                : Map.of(
                        Metric.MEMORY_USED,
                        known.stream().mapToDouble(Long::doubleValue).sum());
    }
}

package berth.device;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One device at one moment. {@code device} is its id.
 *
 * @param tiles one for each tile, or none where they are not measured apart
 * @param clientsKnown false where the processes on it cannot be listed, which is not the same as there being none
 * @param faults why it cannot be trusted with a job, in words: it is lost, or its vendor says that it needs a reset
 */
@RecordBuilder
public record Reading(
        String device,
        Map<Metric, Double> values,
        List<Map<Metric, Double>> tiles,
        boolean clientsKnown,
        List<Client> clients,
        List<String> faults)
        implements ReadingBuilder.With {

    /**
     * A process that has the device open.
     *
     * @param pid as the driver tells it, which in a container is the host's
     * @param engines such as "compute", "graphics", "copy" and "media"; none if they are not known
     */
    public record Client(long pid, @Nullable Long memoryBytes, List<String> engines) {
        public Client {
            engines = List.copyOf(engines);
        }
    }

    public Reading {
        values = Map.copyOf(values);
        tiles = tiles.stream().map(Map::copyOf).toList();
        clients = List.copyOf(clients);
        faults = List.copyOf(faults);
    }

    public static Reading of(String device, Map<Metric, Double> values) {
        return new Reading(device, values, List.of(), false, List.of(), List.of());
    }

    public static Reading faulty(String device, String fault) {
        return of(device, Map.of()).withFaults(List.of(fault));
    }

    public Optional<Double> value(Metric metric) {
        return Optional.ofNullable(values.get(metric));
    }
}

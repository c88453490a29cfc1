package berth.cli.top;

import berth.device.Metric;
import berth.engine.Overview;
import berth.engine.Survey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one job does with its devices now: their mean utilisation, and the memory that it uses on them. */
record GpuLoad(Optional<Double> utilisation, Optional<Double> memoryBytes) {
    /** The devices that each job holds, by the job's name. */
    static Map<String, List<Survey.Entry>> byJob(List<Survey.Entry> devices) {
        var held = new HashMap<String, List<Survey.Entry>>();
        for (Survey.Entry device : devices) {
            device.holders()
                    .forEach(holder -> held.computeIfAbsent(holder.job(), _ -> new ArrayList<>())
                            .add(device));
        }
        return held;
    }

    /** A shared device's utilisation is nobody's in particular, and its memory is told apart by process. */
    static GpuLoad of(Overview.Entry job, Map<String, List<Survey.Entry>> byJob) {
        String name = job.status().name();
        List<Survey.Entry> held = byJob.getOrDefault(name, List.of());
        if (held.stream().allMatch(device -> device.holders().size() == 1)) {
            return new GpuLoad(DeviceFacts.meanUtilisation(held), DeviceFacts.sum(held, Metric.MEMORY_USED));
        }
        return new GpuLoad(
                Optional.empty(),
                held.stream()
                        .flatMap(device -> device.occupants().stream())
                        .filter(occupant -> name.equals(occupant.job()))
                        .flatMap(occupant -> Stream.ofNullable(occupant.client().memoryBytes()))
                        .map(Long::doubleValue)
                        .reduce(Double::sum));
    }
}

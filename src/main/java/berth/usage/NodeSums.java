package berth.usage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The CPU and memory of a run whose nodes were sampled apart. A sum is known only where every node's part is, and its
 * peak is the sum of their peaks, which need not have come together.
 */
public final class NodeSums {
    private NodeSums() {}

    public static HostUse of(List<HostUse> nodes) {
        return new HostUse(
                parts(nodes, HostUse::cpuTime)
                        .flatMap(all -> all.stream().reduce(Duration::plus))
                        .orElse(null),
                parts(nodes, HostUse::peakBytes)
                        .flatMap(all -> all.stream().reduce(Long::sum))
                        .orElse(null),
                parts(nodes, HostUse::cores).map(NodeSums::measure).orElse(null),
                parts(nodes, HostUse::memory).map(NodeSums::measure).orElse(null),
                parts(nodes, HostUse::coresWhileGpusIdle).map(NodeSums::measure).orElse(null));
    }

    private static Measure measure(List<Measure> parts) {
        return new Measure(
                parts.stream().mapToLong(Measure::samples).min().orElseThrow(),
                parts.stream()
                        .map(Measure::covered)
                        .min(Comparator.naturalOrder())
                        .orElseThrow(),
                parts.stream().mapToDouble(Measure::mean).sum(),
                parts.stream().mapToDouble(Measure::least).sum(),
                parts.stream().mapToDouble(Measure::peak).sum(),
                parts(parts, Measure::series).map(NodeSums::series).orElse(null));
    }

    private static Series series(List<Series> parts) {
        Duration step =
                parts.stream().map(Series::step).max(Comparator.naturalOrder()).orElseThrow();
        Map<Integer, List<Series.Point>> bySlot = parts.stream()
                .flatMap(part -> Track.widened(part, step).points().stream())
                .collect(Collectors.groupingBy(Series.Point::slot, TreeMap::new, Collectors.toList()));
        return new Series(
                step,
                bySlot.values().stream()
                        .filter(points -> points.size() == parts.size())
                        .map(points -> new Series.Point(
                                points.getFirst().slot(),
                                points.stream()
                                        .mapToLong(Series.Point::millis)
                                        .min()
                                        .orElseThrow(),
                                points.stream().mapToDouble(Series.Point::mean).sum(),
                                points.stream().mapToDouble(Series.Point::peak).sum()))
                        .toList());
    }

    private static <T, P> Optional<List<P>> parts(List<T> wholes, Function<T, @Nullable P> part) {
        var known = new ArrayList<P>();
        for (T whole : wholes) {
            P found = part.apply(whole);
            if (found == null) {
                return Optional.empty();
            }
            known.add(found);
        }
        return known.isEmpty() ? Optional.empty() : Optional.of(known);
    }
}

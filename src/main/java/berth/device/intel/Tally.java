package berth.device.intel;

import berth.device.Metric;
import berth.device.Reading;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Gathers one card's values, each for a tile or for the whole. What only the tiles tell is combined for the card. */
final class Tally {
    static final int WHOLE_CARD = -1;

    private record Key(int tile, Metric metric) {}

    private final int tiles;
    private final Map<Key, List<Double>> values = new HashMap<>();

    Tally(int tiles) {
        this.tiles = tiles;
    }

    /** Several values for one place, as of its engines or memory modules, are combined too. */
    void add(int tile, Metric metric, double value) {
        values.computeIfAbsent(key(tile, metric), _ -> new ArrayList<>()).add(value);
    }

    /** Keeps only the greatest value for the place. */
    void raise(int tile, Metric metric, double value) {
        values.put(
                key(tile, metric),
                new ArrayList<>(List.of(Math.max(value, at(tile, metric).orElse(value)))));
    }

    /** Adds what the other has for the places and metrics that this one lacks. */
    void fillFrom(Tally other) {
        other.values.forEach(values::putIfAbsent);
    }

    Reading reading(String device) {
        var card = new EnumMap<Metric, Double>(Metric.class);
        for (Metric metric : Metric.values()) {
            at(WHOLE_CARD, metric).or(() -> overTiles(metric)).ifPresent(value -> card.put(metric, value));
        }
        List<Map<Metric, Double>> each = tiles == 1
                ? List.of()
                : IntStream.range(0, tiles).mapToObj(this::tile).toList();
        return Reading.of(device, card).withTiles(each);
    }

    private Key key(int tile, Metric metric) {
        return new Key(tiles == 1 ? WHOLE_CARD : tile, metric);
    }

    private Map<Metric, Double> tile(int tile) {
        var found = new EnumMap<Metric, Double>(Metric.class);
        for (Metric metric : Metric.values()) {
            at(tile, metric).ifPresent(value -> found.put(metric, value));
        }
        return found;
    }

    private Optional<Double> at(int tile, Metric metric) {
        return Optional.ofNullable(values.get(key(tile, metric))).map(parts -> combine(metric, parts));
    }

    /** Half a card's power or load must not pass for the whole, but errors and links may all be on one tile. */
    private Optional<Double> overTiles(Metric metric) {
        var parts = new ArrayList<Double>();
        for (int tile = 0; tile < tiles; tile++) {
            at(tile, metric).ifPresent(parts::add);
        }
        boolean enough = switch (metric.unit()) {
            case COUNT, FLAGS, CELSIUS -> !parts.isEmpty();
            case PERCENT, WATTS, JOULES, MEGAHERTZ, BYTES, BYTES_PER_SECOND ->
                parts.size() == tiles || (metric == Metric.LINK_THROUGHPUT && !parts.isEmpty());
        };
        return enough ? Optional.of(combine(metric, parts)) : Optional.empty();
    }

    private static double combine(Metric metric, List<Double> parts) {
        double result = 0;
        for (double part : parts) {
            result = switch (metric.unit()) {
                case PERCENT, MEGAHERTZ -> result + part / parts.size();
                case CELSIUS -> Math.max(result, part);
                case FLAGS -> (int) result | (int) part;
                case WATTS, JOULES, BYTES, BYTES_PER_SECOND, COUNT -> result + part;
            };
        }
        return result;
    }
}

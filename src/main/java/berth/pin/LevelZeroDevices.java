package berth.pin;

import static berth.pin.DeviceMasks.COMPOSITE;
import static berth.pin.DeviceMasks.HIERARCHY;
import static berth.pin.DeviceMasks.LEVEL_ZERO;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.Device;
import berth.model.Text;
import berth.model.Topology;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Intel's cards and their tiles. Whether a number in the mask is a card's or a tile's depends on the hierarchy. */
final class LevelZeroDevices implements VisibleDevices {
    private final Topology topology;
    private final List<Device> found;
    private final Map<String, String> environment;
    private final String hierarchy;
    private final List<Cell> tiles;
    private final List<String> notes = new ArrayList<>();

    LevelZeroDevices(
            Topology topology,
            List<Device> found,
            SlurmGrant grant,
            Map<String, String> environment,
            boolean toBeNarrowed) {
        this.topology = topology;
        this.found = found;
        this.environment = environment;
        this.hierarchy = DeviceMasks.hierarchy(environment);
        List<String> entries =
                Text.words(environment.getOrDefault(LEVEL_ZERO, "").replace(" ", ""), ',');
        // Slurm lists cards whatever the hierarchy. One number beside a hierarchy is rather a tile that berth chose.
        boolean isSlurms = toBeNarrowed
                && !entries.isEmpty()
                && grant.isSpelledBy(entries)
                && (entries.size() > 1 || !environment.containsKey(HIERARCHY));
        List<Cell> shown = Cell.of(found, Cell.Kind.TILE).stream()
                .filter(tile -> entries.isEmpty() || isListed(tile, entries, isSlurms || hierarchy.equals(COMPOSITE)))
                .toList();
        List<Device> cards = grant.within(cardsOf(shown));
        this.tiles =
                shown.stream().filter(tile -> cards.contains(tile.device())).toList();
        if (isSlurms && !hierarchy.equals(COMPOSITE) && tiles.size() > cards.size()) {
            notes.add("Slurm's " + LEVEL_ZERO + " is read as whole GPUs, as Slurm means it.");
        }
    }

    @Override
    public List<Cell> cells(Cell.Kind kind) {
        return kind == Cell.Kind.TILE ? tiles : Cell.of(cardsOf(tiles), kind);
    }

    @Override
    public Cell.Kind unit() {
        return hierarchy.equals(COMPOSITE) ? Cell.Kind.DEVICE : Cell.Kind.TILE;
    }

    @Override
    public Map<String, String> masks(Cell cell) {
        List<Cell> own = cell.tile() != null
                ? List.of(cell)
                : tiles.stream()
                        .filter(tile -> tile.device().equals(cell.device()))
                        .toList();
        var masks = new LinkedHashMap<String, String>();
        masks.put(LEVEL_ZERO, spell(own));
        masks.put(HIERARCHY, hierarchy);
        return masks;
    }

    @Override
    public String variable() {
        return LEVEL_ZERO;
    }

    @Override
    public List<String> spellings() {
        String given = environment.getOrDefault(LEVEL_ZERO, "");
        String cards = cardsOf(tiles).stream()
                .map(card -> String.valueOf(card.number()))
                .collect(joining(","));
        return given.isEmpty() ? Stream.of(spell(tiles), cards).distinct().toList() : List.of(given);
    }

    @Override
    public Topology topology() {
        return topology;
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    private boolean isListed(Cell tile, List<String> entries, boolean countsCards) {
        return countsCards
                ? entries.contains(String.valueOf(tile.device().number())) || entries.contains(withinCard(tile))
                : entries.contains(acrossCards(tile));
    }

    private String spell(List<Cell> some) {
        if (!hierarchy.equals(COMPOSITE)) {
            return some.stream().map(this::acrossCards).collect(joining(","));
        }
        return some.stream()
                .map(tile -> some.containsAll(Cell.of(List.of(tile.device()), Cell.Kind.TILE))
                        ? String.valueOf(tile.device().number())
                        : withinCard(tile))
                .distinct()
                .collect(joining(","));
    }

    private static String withinCard(Cell tile) {
        return tile.device().number() + "." + requireNonNullElse(tile.tile(), 0);
    }

    private String acrossCards(Cell tile) {
        return String.valueOf(DeviceMasks.tiles(tile.device(), found).toList().get(requireNonNullElse(tile.tile(), 0)));
    }

    private static List<Device> cardsOf(List<Cell> tiles) {
        return tiles.stream().map(Cell::device).distinct().toList();
    }
}

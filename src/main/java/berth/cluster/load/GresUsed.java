package berth.cluster.load;

import static java.util.Objects.requireNonNullElse;

import berth.engine.NodeList.Use;
import berth.model.Device;
import berth.model.Indices;
import berth.model.Node;
import berth.slurm.IndexLists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which of a node's GPUs jobs hold, from a list such as "gpu:a100:2(IDX:0,3),shard:a100:3(0/4,3/4,0/4,0/4)". Until 23.02
 * shards are written as GPUs are, which tells the GPUs that are shared, and not how many shards are left.
 */
public final class GresUsed {
    private static final Pattern ITEM =
            Pattern.compile("(?:^|,)(gpu|shard|mps):(?:\\(null\\):|([^,:(]*):)?(\\d{1,9})(?:\\(([^)]*)\\))?");
    private static final Pattern PART = Pattern.compile("(\\d{1,9}|-)/(\\d{1,9})");
    private static final String INDICES = "IDX:";

    /** {@code idleShards} is null if Slurm does not say. */
    private record Held(Use use, @Nullable Integer idleShards) {}

    private static final Held WHOLE = new Held(Use.HELD, 0);

    private final Node node;
    private final Map<Integer, Held> byIndex = new HashMap<>();
    private boolean indicesKnown = true;

    private GresUsed(Node node) {
        this.node = node;
    }

    public static GresUsed of(Node node, String list) {
        var used = new GresUsed(node);
        List<MatchResult> items = ITEM.matcher(list).results().toList();
        items.stream().filter(item -> item.group(1).equals("gpu")).forEach(item -> used.add(item, WHOLE));
        items.stream().filter(item -> !item.group(1).equals("gpu")).forEach(used::addShared);
        return used;
    }

    public Use use(Device device) {
        Held held = byIndex.get(device.index());
        return held == null ? Use.IDLE : held.use;
    }

    @Nullable
    Integer idleShards(Device device) {
        Held held = byIndex.get(device.index());
        return held == null ? Integer.valueOf(node.shardsPerGpu()) : held.idleShards;
    }

    /** False if Slurm gave only a number, in which case the first GPUs of the type stand for those that are held. */
    boolean indicesKnown() {
        return indicesKnown;
    }

    private void addShared(MatchResult item) {
        boolean shards = item.group(1).equals("shard");
        List<Device> devices = ofType(item.group(2));
        List<MatchResult> parts =
                PART.matcher(requireNonNullElse(item.group(4), "")).results().toList();
        if (parts.size() != devices.size()) {
            // With only a count, each shard may be on a GPU of its own, and none of those may be called free.
            add(item, new Held(Use.SHARED, shards ? null : 0));
            return;
        }
        for (int i = 0; i < parts.size(); i++) {
            int taken = parts.get(i).group(1).equals("-")
                    ? 0
                    : Integer.parseInt(parts.get(i).group(1));
            int idle = shards ? Math.max(0, Integer.parseInt(parts.get(i).group(2)) - taken) : 0;
            if (taken > 0) {
                byIndex.putIfAbsent(devices.get(i).index(), new Held(Use.SHARED, idle));
            }
        }
    }

    private void add(MatchResult item, Held how) {
        int count = Integer.parseInt(item.group(3));
        if (count == 0) {
            return;
        }
        List<Device> unheld = ofType(item.group(2)).stream()
                .filter(device -> !byIndex.containsKey(device.index()))
                .toList();
        List<Device> named = indices(item)
                .map(indices -> unheld.stream()
                        .filter(device -> indices.contains(device.index()))
                        .toList())
                .orElse(List.of());
        boolean known = named.size() == count;
        indicesKnown &= known || count >= unheld.size();
        (known ? named : unheld).stream().limit(count).forEach(device -> byIndex.put(device.index(), how));
    }

    private static Optional<Indices> indices(MatchResult item) {
        return Optional.ofNullable(item.group(4))
                .filter(detail -> detail.startsWith(INDICES))
                .flatMap(detail -> IndexLists.parse(detail.substring(INDICES.length())));
    }

    private List<Device> ofType(@Nullable String type) {
        return ofType(node, type);
    }

    /** All of the node's, if the type is null or none has it. Unlike berth's own queue, Slurm takes no part of a name. */
    public static List<Device> ofType(Node node, @Nullable String type) {
        List<Device> typed = node.devices().stream()
                .filter(device -> type != null && type.equalsIgnoreCase(device.type()))
                .toList();
        return typed.isEmpty() ? node.devices() : typed;
    }
}

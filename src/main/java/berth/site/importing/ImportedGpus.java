package berth.site.importing;

import static java.util.Objects.requireNonNullElse;

import berth.model.CpuLists;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Node;
import berth.model.Topology;
import berth.site.Omissions;
import berth.site.SimulatedHardware;
import berth.site.SiteBounds;
import berth.site.StatedTopology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node's GPUs and shards. As in Slurm, its NodeName line says how many; gres.conf adds their types, maker and places. */
final class ImportedGpus {
    private static final Pattern GRES = Pattern.compile(
            "(?i)(gpu|shard)(?::([\\w.+-]{1,64}?))??(?::no_consume)?(?::(\\d{1,6})(K?))?(?:\\((?:S:([\\d,-]+)|[^()]*)\\))?");
    /** Up to a comma, other than one in "(S:0,2)". */
    private static final Pattern ITEM = Pattern.compile("(?:\\([^()]*+\\)|[^,])++");

    private static final List<String> READ =
            List.of("NodeName", "Name", "Type", "File", "Files", "Count", "Flags", "AutoDetect", "Cores", "Links");

    /** What gives a maker away in flags, device files, AutoDetect and types. Plain /dev/dri files could be anyone's. */
    private static final Map<Device.Maker, Pattern> SIGNS = new EnumMap<>(Map.of(
            Device.Maker.NVIDIA, Pattern.compile("(?i)nvidia|nvml"),
            Device.Maker.INTEL, Pattern.compile("(?i)intel|oneapi|\\b(pvc|max_?1\\d{3}|flex)"),
            Device.Maker.AMD, Pattern.compile("(?i)amd|rsmi|radeon|instinct|\\bmi\\d\\d"),
            Device.Maker.GAUDI, Pattern.compile("(?i)gaudi|habana|/accel\\d|/accel\\[|/hl[\\d\\[]")));

    private final Map<String, List<ConfLine>> linesByNode = new HashMap<>();
    private final List<ConfLine> forAnyNode = new ArrayList<>();
    private final Omissions omissions;

    ImportedGpus(List<ConfLine> gresConf, Omissions omissions) {
        this.omissions = omissions;
        for (ConfLine line : gresConf) {
            if (line.text("Name").isEmpty() || line.says("Name", "gpu")) {
                line.noteUnread(READ, "berth's GPUs have no such setting", omissions);
                line.text("NodeName")
                        .ifPresentOrElse(
                                list -> line.hosts(list)
                                        .forEach(node -> linesByNode
                                                .computeIfAbsent(node, _ -> new ArrayList<>())
                                                .add(line)),
                                () -> forAnyNode.add(line));
            }
        }
    }

    /** What adds them to each of the line's nodes, which are like the pattern. Nodes that have the same lines in gres.conf are worked out once. */
    UnaryOperator<Node> of(ConfLine line, Node pattern) {
        var byDetails = new HashMap<List<ConfLine>, UnaryOperator<Node>>();
        return node -> byDetails
                .computeIfAbsent(linesByNode.getOrDefault(node.name(), List.of()), own -> of(line, pattern, own))
                .apply(node);
    }

    private UnaryOperator<Node> of(ConfLine line, Node pattern, List<ConfLine> own) {
        var sockets = new ArrayList<Integer>();
        var kinds = new ArrayList<Gpus>();
        int shards = 0;
        for (String item : ITEM.matcher(line.text("Gres").orElse(""))
                .results()
                .map(MatchResult::group)
                .toList()) {
            Matcher gres = GRES.matcher(item);
            if (!gres.matches()) {
                omissions.add(
                        "the resource " + item.replaceAll("\\(.*", "").replaceFirst(":[^:]*$", ""),
                        "berth's generic resources are gpu and shard");
                continue;
            }
            int count = Integer.parseInt(requireNonNullElse(gres.group(3), "1"))
                    * ("K".equalsIgnoreCase(gres.group(4)) ? 1024 : 1);
            if (gres.group(1).equalsIgnoreCase("gpu")) {
                kinds.add(new Gpus(count, gres.group(2)));
                Optional.ofNullable(gres.group(5))
                        .flatMap(CpuLists::parse)
                        .filter(near -> !near.isEmpty() && count <= SiteBounds.MOST_GPUS)
                        .ifPresent(near -> sockets.addAll(StatedTopology.spread(count, near)));
            } else {
                shards += count;
            }
        }
        int count = kinds.stream().mapToInt(Gpus::count).sum();
        if (count > SiteBounds.MOST_GPUS) {
            throw line.problem("a simulated node may have " + SiteBounds.MOST_GPUS + " GPUs at most");
        }
        if (count == 0) {
            if (!own.isEmpty()) {
                omissions.add(
                        "the GPUs of " + line.subject().value(),
                        "gres.conf has them, but their NodeName line has no Gres");
            }
            return UnaryOperator.identity();
        }
        List<ConfLine> details =
                Stream.concat(own.stream(), forAnyNode.stream()).toList();
        List<ConfLine> naming = own.isEmpty() ? details : own;
        List<Gpus> typed = kinds.stream().allMatch(kind -> kind.type() == null) ? typesIn(naming, count) : kinds;
        List<ConfLine> ofEach = lineOfEach(typed, naming);
        if (ofEach.isEmpty()
                && naming.stream().anyMatch(each -> each.text("Cores", "Links").isPresent())) {
            omissions.add(
                    "the Cores and Links of " + line.subject().value(),
                    "gres.conf does not name one File for each GPU in their Gres");
        }
        Device.Maker maker = maker(details, line);
        int shardsPerGpu = shardsPerGpu(shards, count, line);
        Topology topology = new ImportedTopology(pattern, count, maker, ofEach, sockets, omissions).read();
        return node -> node.with()
                .topology(topology)
                .devices(SimulatedHardware.devices(node.name(), typed, maker))
                .shardsPerGpu(shardsPerGpu)
                .build();
    }

    private int shardsPerGpu(int shards, int gpus, ConfLine line) {
        int onEach = Math.min(shards / gpus, SiteBounds.MOST_SHARDS_PER_GPU);
        if (onEach * gpus != shards) {
            omissions.add(
                    "some shards of " + line.subject().value(),
                    "each GPU of a node has the same number, up to " + SiteBounds.MOST_SHARDS_PER_GPU);
        }
        return onEach;
    }

    /** The types count only if they account for exactly the node's GPUs. */
    private static List<Gpus> typesIn(List<ConfLine> lines, int count) {
        List<Gpus> kinds = lines.stream()
                .filter(line -> line.text("Type").isPresent())
                .map(line -> new Gpus(countIn(line), line.name("Type").orElseThrow()))
                .toList();
        return kinds.stream().mapToLong(Gpus::count).sum() == count ? kinds : List.of(new Gpus(count, null));
    }

    /** In the order of the devices, which is that of their kinds. None unless the lines account for exactly those. */
    private static List<ConfLine> lineOfEach(List<Gpus> kinds, List<ConfLine> lines) {
        List<ConfLine> left = lines.stream()
                .filter(line -> line.text("File", "Files").isPresent())
                .flatMap(line -> Collections.nCopies(countIn(line), line).stream())
                .limit(SiteBounds.MOST_GPUS + 1)
                .collect(Collectors.toCollection(ArrayList::new));
        var ordered = new ArrayList<ConfLine>();
        for (Gpus kind : kinds) {
            List<ConfLine> own = left.stream()
                    .filter(line -> kind.type() == null || line.says("Type", kind.type()))
                    .limit(kind.count())
                    .toList();
            if (own.size() < kind.count()) {
                return List.of();
            }
            own.forEach(left::remove);
            ordered.addAll(own);
        }
        return left.isEmpty() ? ordered : List.of();
    }

    private static int countIn(ConfLine line) {
        return line.text("File", "Files")
                .map(files ->
                        line.hosts(files.replaceAll("[^\\w\\[\\],-]", "_")).size())
                .orElseGet(() -> Math.clamp(line.number("Count").orElse(1L), 0, Integer.MAX_VALUE));
    }

    /** The first clue that points to one maker alone decides. */
    private Device.Maker maker(List<ConfLine> details, ConfLine node) {
        Stream<String> clues = Stream.of("Flags", "File", "Type", "AutoDetect")
                .flatMap(key -> details.stream().flatMap(line -> line.text(key).stream()));
        return Stream.concat(clues, node.text("Gres").stream())
                .map(clue -> SIGNS.entrySet().stream()
                        .filter(sign -> sign.getValue().matcher(clue).find())
                        .map(Map.Entry::getKey)
                        .toList())
                .filter(makers -> makers.size() == 1)
                .map(List::getFirst)
                .findFirst()
                .orElseGet(() -> {
                    omissions.assume("that GPUs are NVIDIA's where nothing names their maker; gpu_vendor changes that");
                    return Device.Maker.NVIDIA;
                });
    }
}

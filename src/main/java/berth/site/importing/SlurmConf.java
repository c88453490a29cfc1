package berth.site.importing;

import berth.site.Omissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The lines of slurm.conf by their kind. */
record SlurmConf(List<ConfLine> lines) {
    private static final List<String> KINDS =
            List.of("NodeName", "NodeSet", "PartitionName", "DownNodes", "FrontendName");
    private static final ConfLine ABSENT = new ConfLine("", List.of());

    /** The lines of one kind, each with what the DEFAULT lines above it say. */
    List<ConfLine> all(String kind) {
        var all = new ArrayList<ConfLine>();
        ConfLine defaults = ABSENT;
        for (ConfLine line : lines) {
            if (line.subject().is(kind)) {
                if (line.subject().value().equalsIgnoreCase("DEFAULT")) {
                    defaults = line.over(defaults);
                } else {
                    all.add(line.over(defaults));
                }
            }
        }
        return all;
    }

    /** The last line that sets this for the whole cluster, or else an empty one. */
    ConfLine setting(String key) {
        return lines.reversed().stream()
                .filter(line -> isGeneral(line) && line.text(key).isPresent())
                .findFirst()
                .orElse(ABSENT);
    }

    Optional<Integer> number(String key, int least, int most, Omissions omissions) {
        return setting(key).number(key, least, most, omissions);
    }

    List<ConfLine.Setting> otherThan(List<String> read) {
        List<String> described = List.of("NodeName", "NodeSet", "PartitionName");
        return lines.stream()
                .flatMap(line -> isGeneral(line) ? line.settings().stream() : Stream.of(line.subject()))
                .filter(setting ->
                        Stream.concat(read.stream(), described.stream()).noneMatch(setting::is))
                .toList();
    }

    private static boolean isGeneral(ConfLine line) {
        return KINDS.stream().noneMatch(line.subject()::is);
    }
}

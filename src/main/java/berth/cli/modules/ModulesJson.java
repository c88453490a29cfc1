package berth.cli.modules;

import berth.modules.Entry;
import berth.modules.ModuleSystem;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code berth modules --json} prints.
 *
 * @param complete false where modules that appear only below another cannot be seen
 * @param didYouMean null unless nothing matches and a name is near
 */
record ModulesJson(
        String system,
        boolean complete,
        List<Found> modules,
        @Nullable String didYouMean) {
    /** The modules of {@code alsoLoads} are loaded by this one itself. */
    record Found(
            String name,
            @Nullable String version,
            String fullName,
            @Nullable String description,
            boolean markedDefault,
            List<String> alsoLoads,
            List<Way> ways) {}

    /** {@code nodes} is null if the line works on all. */
    record Way(String line, List<String> modules, @Nullable List<String> nodes) {}

    static ModulesJson of(ModuleSystem system, List<Offer> offers, Optional<String> nearMiss) {
        return new ModulesJson(
                system.name(),
                system.seesHierarchies(),
                offers.stream().map(ModulesJson::found).toList(),
                nearMiss.orElse(null));
    }

    private static Found found(Offer offer) {
        Entry entry = offer.entry();
        return new Found(
                entry.name(),
                entry.version().isEmpty() ? null : entry.version(),
                entry.fullName(),
                entry.description().isEmpty() ? null : entry.description(),
                entry.marked(),
                entry.requirements().dependencies(),
                offer.ways().stream()
                        .map(way ->
                                new Way(way.line(), way.modules(), way.nodes().isEmpty() ? null : way.nodes()))
                        .toList());
    }
}

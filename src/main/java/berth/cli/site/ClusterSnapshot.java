package berth.cli.site;

import berth.engine.Host;
import berth.engine.Layout;
import berth.engine.Venue;
import berth.model.Problem;
import berth.model.Site;
import berth.modules.ModuleSnapshot;
import berth.site.writing.SiteSnapshot;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes a snapshot of a real cluster. */
final class ClusterSnapshot {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    /** A login and a user id that is a person's, by the usual rule, from a line of passwd. */
    private static final Pattern PERSON = Pattern.compile("(?m)^([^:\\n]+):[^:\\n]*:\\d{4,}:");

    private ClusterSnapshot() {}

    static SiteSnapshot take(Venue venue) {
        Layout layout = venue.engine().layout().orElseThrow(() -> new Problem("no snapshot was taken"));
        Site site = layout.site();
        if (!site.isRealCluster()) {
            throw new Problem(
                    "a snapshot is of a real cluster; name one with --on slurm or --on ssh://HOST\nfor this target's file, use `berth site show`");
        }
        var people = new HashSet<>(people(SiteSnapshot.possibleLogins(site), venue));
        people.add(layout.user().name());
        ModuleSnapshot modules = ModuleSnapshot.of(venue.host(), venue.caller());
        return SiteSnapshot.of(site, people, modules.folders(), modules.notes());
    }

    /** With no name to look up, getent would list every user. */
    private static List<String> people(List<String> names, Venue venue) {
        if (names.isEmpty()) {
            return List.of();
        }
        List<String> words =
                Stream.concat(Stream.of("getent", "passwd"), names.stream()).toList();
        Host.Reply reply = venue.host()
                .run(new Host.Command(words, venue.caller().environment(), "/", PATIENCE))
                .filter(answer -> answer.status() == 0 || answer.status() == 2)
                .orElseThrow(
                        () -> new Problem(
                                "`getent passwd` failed on the cluster, so berth cannot tell which accounts are named after people"));
        return PERSON.matcher(reply.out())
                .results()
                .map(person -> person.group(1))
                .toList();
    }
}

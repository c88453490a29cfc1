package berth.cluster.layout;

import berth.model.Reservation;
import berth.model.Text;
import berth.model.Upkeep;
import berth.model.User;
import berth.slurm.HostList;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The nodes that are out of service, and the reservations. */
final class UpkeepReader {
    /** Slurm follows a reason with who gave it and when, and then perhaps with more keys. */
    private static final Pattern REASON = Pattern.compile("(.*?)(?: \\[(\\S+)@(\\d{1,12})].*)?");

    private static final Set<String> DOWN = Set.of("DOWN", "ERROR", "FUTURE");
    private static final Set<String> DRAINED = Set.of("DRAIN", "FAIL", "INVALID_REG");
    private static final Instant NEVER = Instant.parse("9999-12-31T00:00:00Z");

    private UpkeepReader() {}

    static Upkeep read(List<Description> nodes, List<Description> reservations, Identity identity, Instant taken) {
        return new Upkeep(
                nodes.stream().flatMap(node -> drain(node, taken).stream()).toList(),
                reservations.stream()
                        .flatMap(each -> reservation(each, identity).stream())
                        .toList(),
                List.of());
    }

    private static Optional<Upkeep.Drain> drain(Description node, Instant taken) {
        List<String> state = Text.words(node.text("State").orElse(""), '+');
        boolean down = !Collections.disjoint(state, DOWN);
        if (!down && Collections.disjoint(state, DRAINED)) {
            return Optional.empty();
        }
        Matcher reason = REASON.matcher(Text.printable(node.rest("Reason").orElse("")));
        boolean signed = reason.matches() && reason.group(2) != null;
        return Optional.of(new Upkeep.Drain(
                node.name(),
                down,
                state.contains("NOT_RESPONDING"),
                reason.hasMatch() ? reason.group(1) : "",
                new User(signed ? reason.group(2) : "", -1, "", -1),
                signed ? Instant.ofEpochSecond(Long.parseLong(reason.group(3))) : taken));
    }

    /** One that holds only licences keeps no node from anyone. */
    private static Optional<Reservation> reservation(Description described, Identity identity) {
        return described
                .text("Nodes")
                .map(nodes -> new Reservation(
                        described.name(),
                        time(described, "StartTime").orElse(Instant.EPOCH),
                        time(described, "EndTime").orElse(NEVER),
                        HostList.expand(nodes),
                        described.text("PartitionName").orElse(null),
                        users(described, identity),
                        described.list("Accounts").stream()
                                .filter(name -> !name.startsWith("-"))
                                .toList(),
                        described.list("Flags")));
    }

    /** Slurm also takes groups, and lists of those who are kept out. Both matter only for the user who asks. */
    private static List<String> users(Description described, Identity identity) {
        List<String> groups = described.list("Groups");
        List<String> users = described.list("Users");
        String own = identity.user().name();
        if (!groups.isEmpty()) {
            return identity.isInAny(groups)
                    ? List.of(own)
                    : groups.stream().map(group -> "group " + group).toList();
        }
        if (users.contains("-" + own)) {
            return List.of("all but " + own);
        }
        return users.stream().filter(name -> !name.startsWith("-")).toList();
    }

    private static Optional<Instant> time(Description described, String key) {
        return described
                .number(key)
                .filter(seconds -> seconds < NEVER.getEpochSecond())
                .map(Instant::ofEpochSecond);
    }
}

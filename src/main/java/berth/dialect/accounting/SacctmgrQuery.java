package berth.dialect.accounting;

import berth.model.Problem;
import berth.model.Text;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The words after "sacctmgr show ENTITY": names, conditions such as "account=a,b", switches and formats. */
final class SacctmgrQuery {
    /** A word may be any start of one of these, and then means the first. */
    enum Condition {
        ACCOUNTS,
        CLUSTERS,
        DEFAULTACCOUNTS,
        FORMAT,
        IDS,
        NAMES,
        PARTITIONS,
        QOSLEVEL,
        TYPES,
        USERS
    }

    enum Switch {
        ONLYDEFAULTS,
        TREE,
        WHERE,
        WITHASSOCIATIONS,
        WITHCOORDINATORS,
        WITHSUBACCOUNTS,
        // Nothing is deleted or inherited here, so these change nothing.
        WITHDELETED,
        WOPINFO,
        WOPLIMITS
    }

    private static final int SHORTEST_SWITCH = 4;

    private final Map<Condition, List<String>> conditions = new EnumMap<>(Condition.class);
    private final Set<Switch> switches = EnumSet.noneOf(Switch.class);

    /** A word that is neither a condition nor a switch is a name. */
    SacctmgrQuery(List<String> words) {
        for (String word : words) {
            int equals = word.indexOf('=');
            Optional<Switch> given = startOf(word, Switch.values()).filter(_ -> word.length() >= SHORTEST_SWITCH);
            if (given.isPresent()) {
                switches.add(given.get());
            } else {
                Condition key = equals < 0
                        ? Condition.NAMES
                        : startOf(word.substring(0, equals), Condition.values()).orElseThrow(() -> unknown(word));
                List<String> values = conditions.computeIfAbsent(key, _ -> new ArrayList<>());
                values.addAll(Text.split(word.substring(equals + 1), ','));
            }
        }
    }

    static <E extends Enum<E>> Optional<E> startOf(String word, E[] choices) {
        return Stream.of(choices)
                .filter(choice -> !word.isEmpty() && choice.name().regionMatches(true, 0, word, 0, word.length()))
                .findFirst();
    }

    boolean has(Switch wanted) {
        return switches.contains(wanted);
    }

    Optional<String> format() {
        return Optional.ofNullable(conditions.get(Condition.FORMAT)).map(fields -> String.join(",", fields));
    }

    /** A condition that was not given lets everything through. */
    boolean allows(Condition key, Object value) {
        List<String> wanted = conditions.get(key);
        return wanted == null || wanted.stream().anyMatch(value.toString()::equalsIgnoreCase);
    }

    private static Problem unknown(String word) {
        return new Problem("Unknown condition: " + Text.printable(word)
                + "\nberth has Account, Cluster, DefaultAccount, Format, ID, Name, Partition, QOS, Type and User");
    }
}

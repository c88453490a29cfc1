package berth.site;

import static java.util.Objects.requireNonNullElse;

import berth.model.Cap;
import berth.model.Limits;
import berth.model.Memory;
import berth.model.UserLimits;
import berth.site.toml.Section;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads and writes the limits of a user, an account or a QOS. */
public final class LimitKeys {
    /** Those of {@link #limits}. */
    static final List<String> KEYS = List.of("in_all", "max_submitted", "max_time");

    /** Lifts a limit that would otherwise be inherited. */
    private static final String UNLIMITED = "unlimited";

    private static final int MOST_USERS = 10_000;

    private LimitKeys() {}

    static UserLimits ofUsers(Section top) {
        Limits usual = top.section("each_user", "[each_user]")
                .map(table -> limits(table.allowing(KEYS, List.of()), Limits.NONE))
                .orElse(Limits.NONE);
        var named = new HashMap<String, Limits>();
        for (Section table : top.sections("users")) {
            String name = UserNames.one(table.allowing(List.of("name"), KEYS), "name");
            if (named.put(name, limits(table, usual)) != null) {
                throw table.problem("name", "repeats " + name + ", which an earlier [[users]] table has");
            }
            if (named.size() > MOST_USERS) {
                throw table.problem("name", "takes the site past the limit of " + MOST_USERS + " users");
            }
        }
        return new UserLimits(usual, named);
    }

    /** Each figure that the table does not give is inherited. */
    static Limits limits(Section table, Limits inherited) {
        return new Limits(
                cap(table, "in_all", inherited.inAll()),
                figure(table, "max_submitted", key -> count(table, key), inherited.maxSubmitted()),
                table.time("max_time").orElse(inherited.maxTime()));
    }

    static Cap cap(Section owner, String name, Cap inherited) {
        return owner.section(name, "{ jobs = 2, gpus = 4 }")
                .map(table -> cap(table.allowing("jobs", "cpus", "gpus", "nodes", "memory"), inherited))
                .orElse(inherited);
    }

    /** The keys and values from which {@link #limits} would read these. */
    public static Map<String, Object> written(Limits limits, Limits inherited) {
        var keys = new LinkedHashMap<String, Object>();
        if (!limits.inAll().equals(inherited.inAll())) {
            keys.put("in_all", written(limits.inAll(), inherited.inAll()));
        }
        if (!Objects.equals(limits.maxSubmitted(), inherited.maxSubmitted())) {
            keys.put("max_submitted", requireNonNullElse(limits.maxSubmitted(), UNLIMITED));
        }
        if (!limits.maxTime().equals(inherited.maxTime())) {
            keys.put("max_time", limits.maxTime());
        }
        return keys;
    }

    public static Map<String, Object> written(Cap cap, Cap inherited) {
        var keys = new LinkedHashMap<String, Object>();
        for (Cap.Measure measure : Cap.Measure.values()) {
            Long most = cap.most(measure);
            if (!Objects.equals(most, inherited.most(measure))) {
                keys.put(
                        measure.name().toLowerCase(Locale.ROOT),
                        most == null ? UNLIMITED : measure == Cap.Measure.MEMORY ? new Memory(most) : most);
            }
        }
        return keys;
    }

    private static Cap cap(Section table, Cap inherited) {
        Function<String, Optional<Long>> count = key -> count(table, key).map(Integer::longValue);
        return new Cap(
                figure(table, "jobs", count, inherited.jobs()),
                figure(table, "cpus", count, inherited.cpus()),
                figure(table, "gpus", count, inherited.gpus()),
                figure(table, "nodes", count, inherited.nodes()),
                figure(table, "memory", key -> table.memory(key).map(Memory::mebibytes), inherited.mebibytes()));
    }

    private static <T> @Nullable T figure(
            Section table, String key, Function<String, Optional<T>> reader, @Nullable T inherited) {
        return table.says(key, UNLIMITED) ? null : reader.apply(key).orElse(inherited);
    }

    private static Optional<Integer> count(Section table, String key) {
        return table.number(key, 0, Integer.MAX_VALUE);
    }
}

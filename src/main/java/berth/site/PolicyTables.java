package berth.site;

import berth.model.Account;
import berth.model.Cap;
import berth.model.Hook;
import berth.model.Hooks;
import berth.model.JobId;
import berth.model.Limits;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.TimeLimit;
import berth.site.toml.Section;
import berth.slurm.Times;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the keys that say who may use a site and who goes first. */
public final class PolicyTables {
    public static final String SUBMISSION_ORDER = "submission";
    public static final String HOOK_TIME = "prolog_epilog_timeout_seconds";
    private static final int MOST_TABLES = 1000;
    private static final int LONGEST_HOOK_SECONDS = 12 * 3600;
    private static final int LONGEST_IDLE_SECONDS = 14 * 24 * 3600;

    private PolicyTables() {}

    /** {@code usual} are the weights where the file gives none. */
    static Policy read(Section top, Policy.Weights usual) {
        var qos = new ArrayList<>(top.named("qos", MOST_TABLES, PolicyTables::qos));
        // As on Slurm, every site has "normal", and it is the default.
        qos.sort(Comparator.comparing(each -> !each.name().equalsIgnoreCase(Qos.NORMAL.name())));
        if (qos.isEmpty() || !qos.getFirst().name().equalsIgnoreCase(Qos.NORMAL.name())) {
            qos.addFirst(Qos.NORMAL);
        }
        List<String> qosNames = qos.stream().map(Qos::name).toList();
        return new Policy(
                top.named("accounts", MOST_TABLES, (section, name) -> account(section, name, qosNames)),
                LimitKeys.ofUsers(top),
                qos,
                weights(top, usual),
                top.number("first_job_id", 1, SiteBounds.HIGHEST_FIRST_JOB_ID)
                        .map(JobId::new)
                        .orElse(Policy.DEFAULT.firstJobId()),
                top.number("max_array_size", 0, SiteBounds.LARGEST_ARRAY_SIZE).orElse(Policy.DEFAULT.maxArraySize()),
                ServiceTables.retention(top),
                ServiceTables.limits(top),
                hooks(top),
                program(top, "mail_program", "/usr/bin/mail").orElse(null),
                top.section("idle_gpus", "[idle_gpus]")
                        .map(PolicyTables::idleGpus)
                        .orElse(null));
    }

    private static Hooks hooks(Section top) {
        var programs = new EnumMap<Hook, String>(Hook.class);
        for (Hook hook : Hook.values()) {
            program(top, hook.word(), "/etc/berth/" + hook.word()).ifPresent(path -> programs.put(hook, path));
        }
        return new Hooks(
                programs,
                top.number(HOOK_TIME, 1, LONGEST_HOOK_SECONDS)
                        .map(Duration::ofSeconds)
                        .orElse(Hooks.NONE.timeLimit()));
    }

    private static Optional<String> program(Section top, String key, String example) {
        return top.parsed(
                key,
                path -> Optional.of(path).filter(_ -> path.startsWith("/") && !path.contains("\0")),
                "a program's full path, such as \"" + example + "\"");
    }

    private static Policy.IdleGpus idleGpus(Section table) {
        table.allowing("warn_after_seconds", "cancel_after_seconds");
        Optional<Duration> warn =
                table.number("warn_after_seconds", 1, LONGEST_IDLE_SECONDS).map(Duration::ofSeconds);
        Optional<Duration> cancel =
                table.number("cancel_after_seconds", 1, LONGEST_IDLE_SECONDS).map(Duration::ofSeconds);
        if (warn.isEmpty() && cancel.isEmpty()) {
            throw table.problem("warn_after_seconds", "or cancel_after_seconds must be in this table");
        }
        if (warn.isPresent() && cancel.isPresent() && warn.get().compareTo(cancel.get()) >= 0) {
            throw table.problem(
                    "warn_after_seconds", "must be less than cancel_after_seconds, or the warning would come too late");
        }
        return new Policy.IdleGpus(warn.orElse(null), cancel.orElse(null));
    }

    /** Names of other tables. Where a site has no such table, any name will do. */
    static List<String> references(Section section, String key, List<String> known) {
        List<String> names = section.words(key, Section.NAME, "[\"one\", \"other\"]");
        for (String name : names) {
            if (!known.isEmpty() && !known.contains(name)) {
                throw section.problem(key, "names " + name + ", which no [[" + key + "]] table has");
            }
        }
        return names;
    }

    private static Account account(Section section, String name, List<String> qos) {
        section.allowing(List.of("name", "shares", "users", "groups", "qos"), LimitKeys.KEYS);
        return new Account(
                name,
                section.number("shares", 1, SiteBounds.HIGHEST_WEIGHT).orElse(1),
                UserNames.users(section),
                UserNames.groups(section),
                List.of(),
                references(section, "qos", qos),
                LimitKeys.limits(section, Limits.NONE));
    }

    private static Qos qos(Section section, String name) {
        section.allowing("name", "priority", "max_time", "max_submitted_per_user", "per_job", "per_user", "in_all");
        section.section("per_job", "{ gpus = 4 }")
                .ifPresent(limits -> limits.allowing("cpus", "gpus", "nodes", "memory"));
        return new Qos(
                name,
                section.number("priority", 0, SiteBounds.HIGHEST_WEIGHT).orElse(0),
                section.time("max_time").orElse(TimeLimit.UNLIMITED),
                section.number("max_submitted_per_user", 0, Integer.MAX_VALUE).orElse(null),
                LimitKeys.cap(section, "per_job", Cap.NONE),
                LimitKeys.cap(section, "per_user", Cap.NONE),
                LimitKeys.cap(section, "in_all", Cap.NONE));
    }

    private static Policy.@Nullable Weights weights(Section top, Policy.Weights usual) {
        if (!top.hasTable("priority")) {
            Optional<String> order = top.parsed(
                    "priority",
                    text -> Optional.of(text).filter(SUBMISSION_ORDER::equalsIgnoreCase),
                    "\"submission\", or a [priority] table of weights");
            return order.isPresent() ? null : usual;
        }
        Section weights = top.section("priority", "[priority]")
                .orElseThrow()
                .allowing("age", "fair_share", "partition", "qos", "max_age", "half_life", "cpu_cost", "gpu_cost");
        Optional<Integer> cpuCost = weights.number("cpu_cost", 0, SiteBounds.MOST_CPUS);
        Optional<Integer> gpuCost = weights.number("gpu_cost", 0, SiteBounds.MOST_CPUS);
        // One cost alone means the same on every machine.
        Policy.Weights costs = cpuCost.isPresent() || gpuCost.isPresent() ? Policy.Weights.DEFAULT : usual;
        return new Policy.Weights(
                weights.number("age", 0, SiteBounds.HIGHEST_WEIGHT).orElse(usual.age()),
                weights.number("fair_share", 0, SiteBounds.HIGHEST_WEIGHT).orElse(usual.fairShare()),
                weights.number("partition", 0, SiteBounds.HIGHEST_WEIGHT).orElse(usual.partition()),
                weights.number("qos", 0, SiteBounds.HIGHEST_WEIGHT).orElse(usual.qos()),
                weights.parsed(
                                "max_age",
                                text -> Times.tryParseLimit(text).flatMap(TimeLimit::duration),
                                "a time of a minute or more, such as \"7-00:00:00\"")
                        .orElse(usual.maxAge()),
                weights.time("half_life")
                        .map(time -> Duration.ofMinutes(time.minutes()))
                        .orElse(usual.halfLife()),
                cpuCost.orElse(costs.cpuCost()),
                gpuCost.orElse(costs.gpuCost()));
    }
}

package berth.site;

import static java.util.Objects.requireNonNull;

import berth.model.Backdrop;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Site;
import berth.model.TimeLimit;
import berth.site.toml.Section;
import berth.slurm.HostList;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the [[background_jobs]], [[drains]] and [[reservations]] tables. */
final class BackdropTables {

    private static final int MOST_JOBS = 10_000;
    private static final int MOST_RESERVATIONS = 1000;
    private static final TimeLimit LONGEST = new TimeLimit(Duration.ofDays(365).toMinutes());
    private static final int LONGEST_REASON = 256;

    private final Site site;
    private final Map<String, Node> nodes = new HashMap<>();

    /** By the kind of table, the nodes that one has named. */
    private final Map<String, Set<String>> taken = new HashMap<>();

    private int jobs;

    private BackdropTables(Site site) {
        this.site = site;
        site.nodes().forEach(node -> nodes.put(node.name(), node));
    }

    static Backdrop read(Section top, Site site) {
        var tables = new BackdropTables(site);
        return new Backdrop(
                top.sections("background_jobs").stream().map(tables::load).toList(),
                top.sections("drains").stream().map(tables::drained).toList(),
                top.named("reservations", MOST_RESERVATIONS, tables::reserved));
    }

    private Backdrop.Load load(Section table) {
        table.allowing("nodes", "partition", "nodes_per_job", "cpus", "memory", "gpus", "time", "longest_time");
        List<String> names = claim(table, "background_jobs");
        TimeLimit time = time(table, "time").orElseThrow(() -> table.missing("time"));
        TimeLimit longest = time(table, "longest_time").orElse(time);
        if (time.exceeds(longest)) {
            throw table.problem("longest_time", "is shorter than time");
        }
        var load = new Backdrop.Load(
                partition(table, names).name(),
                names,
                table.number("nodes_per_job", 1, HostList.MOST_NAMES).orElse(1),
                table.number("cpus", 1, SiteBounds.MOST_CPUS).orElse(null),
                table.memory("memory").orElse(null),
                table.number("gpus", 0, SiteBounds.MOST_GPUS).orElse(null),
                time,
                longest);
        names.forEach(name -> requireRoom(table, load, requireNonNull(nodes.get(name))));
        jobs += load.jobCount();
        if (jobs > MOST_JOBS) {
            throw table.problem(
                    "nodes", "takes the site past the limit of " + MOST_JOBS + " background jobs; raise nodes_per_job");
        }
        return load;
    }

    private Partition partition(Section table, List<String> names) {
        Partition partition = table.name("partition")
                .map(name -> site.partition(name)
                        .orElseThrow(() ->
                                table.problem("partition", "names " + name + ", which no [[partitions]] table has")))
                .orElseGet(site::defaultPartition);
        Set<String> members = Set.copyOf(partition.nodes());
        for (String name : names) {
            if (!members.contains(name)) {
                throw table.problem(
                        "nodes",
                        "names " + name + ", which is not in partition " + partition.name()
                                + "; set partition to one that has it");
            }
        }
        return partition;
    }

    private static void requireRoom(Section table, Backdrop.Load load, Node node) {
        String complaint = "is more than " + node.name() + " has: " + node.describe();
        if (load.cpus() != null && load.cpus() > node.cpuCount()) {
            throw table.problem("cpus", complaint);
        }
        if (load.memory() != null && load.memory().exceeds(node.memory())) {
            throw table.problem("memory", complaint);
        }
        if (load.gpus() != null && load.gpus() > node.devices().size()) {
            throw table.problem("gpus", complaint);
        }
    }

    private Backdrop.Drained drained(Section table) {
        table.allowing("nodes", "reason", "down", "responds");
        return new Backdrop.Drained(
                claim(table, "drains"),
                table.flag("down").orElse(false),
                !table.flag("responds").orElse(true),
                table.line("reason", LONGEST_REASON).orElseThrow(() -> table.missing("reason")));
    }

    private Backdrop.Reserved reserved(Section table, String name) {
        table.allowing("name", "nodes", "time");
        return new Backdrop.Reserved(
                name, claim(table, "reservations"), time(table, "time").orElseThrow(() -> table.missing("time")));
    }

    private List<String> claim(Section table, String kind) {
        List<String> names = table.hosts("nodes").orElseThrow(() -> table.missing("nodes"));
        for (String name : names) {
            if (!nodes.containsKey(name)) {
                throw table.problem("nodes", "names " + name + ", which is not among this site's nodes");
            }
            if (!taken.computeIfAbsent(kind, _ -> new HashSet<>()).add(name)) {
                throw table.problem("nodes", "repeats " + name + "; a node may be in one [[" + kind + "]] table, once");
            }
        }
        return names;
    }

    private static Optional<TimeLimit> time(Section table, String key) {
        Optional<TimeLimit> time = table.time(key);
        if (time.filter(limit -> limit.exceeds(LONGEST)).isPresent()) {
            throw table.problem(key, "must be from a minute to 365 days, so that it ends");
        }
        return time;
    }
}

package berth.site.writing;

import static java.util.Objects.requireNonNull;

import berth.model.Account;
import berth.model.Installation;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Text;
import berth.site.ModuleFolder;
import berth.site.ModuleTables;
import berth.site.Omissions;
import berth.site.PartitionTables;
import berth.site.toml.Section;
import berth.site.toml.SettingsText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real cluster as a site file that may be shared. It has what one user may use, and names no person.
 *
 * @param notes a sentence for each kind of thing that was left out or assumed
 */
public record SiteSnapshot(Site site, List<ModuleFolder> modules, List<String> notes) {
    private static final String PERSONAL = "personal";

    public SiteSnapshot {
        modules = List.copyOf(modules);
        notes = List.copyOf(notes);
    }

    /** The parts of the accounts' and QOS' names that could be someone's login, as in "pi_NAME". */
    public static List<String> possibleLogins(Site cluster) {
        return names(cluster.policy())
                .flatMap(SiteSnapshot::parts)
                .filter(part -> part.matches("[A-Za-z][\\w.-]*"))
                .distinct()
                .toList();
    }

    /** {@code people} are those of {@link #possibleLogins} that are. */
    public static SiteSnapshot of(
            Site cluster, Set<String> people, List<ModuleFolder> modules, List<String> moduleNotes) {
        Installation slurm = requireNonNull(cluster.slurm());
        Map<Boolean, List<Partition>> byUse = cluster.partitions().stream()
                .collect(Collectors.partitioningBy(partition -> partition.entry() != Partition.Entry.CLOSED));
        List<Partition> closed = requireNonNull(byUse.get(false));
        Policy usable = withUsableQos(cluster.policy());
        var aliases = new LinkedHashMap<String, String>();
        names(usable)
                .filter(name -> parts(name).anyMatch(people::contains)
                        || !Section.NAME.matcher(name).matches())
                .forEach(name -> aliases.putIfAbsent(
                        name, aliases.isEmpty() ? PERSONAL : PERSONAL + "-" + (aliases.size() + 1)));
        Set<String> kept = names(usable).collect(Collectors.toSet());
        UnaryOperator<List<String>> renamed = names -> names.stream()
                .filter(kept::contains)
                .map(name -> aliases.getOrDefault(name, name))
                .toList();
        List<Partition> partitions = requireNonNull(byUse.get(true)).stream()
                .map(each -> each.withAccounts(renamed.apply(each.accounts())).withQos(renamed.apply(each.qos())))
                .toList();
        if (partitions.isEmpty()) {
            throw new Problem(
                    "no partition of this cluster takes your jobs at present, so there is nothing to rehearse on");
        }
        Policy policy = usable.withAccounts(usable.accounts().stream()
                        .map(account -> account.with()
                                .name(aliases.getOrDefault(account.name(), account.name()))
                                .users(List.of())
                                .qos(renamed.apply(account.qos()))
                                .build())
                        .toList())
                .withQos(usable.qos().stream()
                        .map(qos -> qos.withName(aliases.getOrDefault(qos.name(), qos.name())))
                        .toList());
        var notes = new ArrayList<>(cluster.notes());
        slurm.omissions().stream()
                .filter(note -> closed.stream().noneMatch(partition -> mentions(note, partition.name())))
                .forEach(notes::add);
        if (!closed.isEmpty()) {
            notes.add("left out " + Text.count(closed.size(), "partition") + " that you may not use");
        }
        if (!aliases.isEmpty()) {
            notes.add("wrote " + String.join(", ", aliases.values())
                    + " for each account or QOS that is named after a user");
        }
        if (!policy.accounts().isEmpty()) {
            notes.add(
                    "left out any limits on your own associations, and the accounts' limits on time and on queued jobs;"
                            + " `sacctmgr show assoc` lists them, for [each_user] and [[accounts]]");
        }
        notes.addAll(moduleNotes);
        Site site = cluster.with()
                .simulated(true)
                .partitions(PartitionTables.withADefault(partitions, List.of()))
                .policy(policy)
                .build();
        return new SiteSnapshot(site, modules, notes);
    }

    /** It has no date, so a cluster that has not changed gives the same text. */
    public String text() {
        String text = "# A snapshot of a real cluster. Its nodes, GPUs and modules are simulated.\n"
                + Omissions.asComments(notes)
                + SiteText.of(site)
                + ModuleTables.text(modules);
        if (Text.encode(text).length > SettingsText.LARGEST_MEBIBYTES << 20) {
            throw new Problem("the snapshot would be larger than the " + SettingsText.LARGEST_MEBIBYTES
                    + " MB that a site file may have; take the folders that you do not need off MODULEPATH");
        }
        return text;
    }

    /** Other people's QOS are often named after them. */
    private static Policy withUsableQos(Policy policy) {
        boolean restricted = !policy.accounts().isEmpty()
                && policy.accounts().stream().noneMatch(account -> account.qos().isEmpty());
        return policy.withQos(policy.qos().stream()
                .filter(qos -> !restricted
                        || policy.accounts().stream()
                                .anyMatch(account -> account.qos().contains(qos.name())))
                .toList());
    }

    private static Stream<String> names(Policy policy) {
        return Stream.concat(
                        policy.accounts().stream().map(Account::name),
                        policy.qos().stream().map(Qos::name))
                .distinct();
    }

    /** Each run of its words, since a login may hold the same separators: "def-a-b" could be for "a-b". */
    private static Stream<String> parts(String name) {
        List<MatchResult> words =
                Pattern.compile("[^_.-]+").matcher(name).results().toList();
        return words.stream()
                .flatMap(first -> words.stream()
                        .filter(last -> last.start() >= first.start())
                        .map(last -> name.substring(first.start(), last.end())));
    }

    private static boolean mentions(String note, String name) {
        return Pattern.compile("(?<![\\w-])" + Pattern.quote(name) + "(?![\\w-])")
                .matcher(note)
                .find();
    }
}

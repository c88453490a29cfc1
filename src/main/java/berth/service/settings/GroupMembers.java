package berth.service.settings;

import berth.model.Account;
import berth.model.Policy;
import berth.model.Site;
import berth.model.Text;
import berth.model.User;
import berth.os.Users;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Who is in the Unix groups that accounts name. A group need not list all its members and may change at any time, so
 * each caller's own groups are looked up too. The engine's thread only reads the result, and never waits for a directory.
 *
 * @param warnings of the names in the settings that the machine does not have
 */
record GroupMembers(Map<String, Group> groups, List<String> warnings) {
    static final GroupMembers NONE = new GroupMembers(Map.of(), List.of());

    private static final int MOST_WARNINGS = 3;

    record Group(long gid, Set<String> members) {}

    static GroupMembers lookUp(Site site) {
        Policy policy = site.policy();
        var groups = new HashMap<String, Group>();
        List<String> named = policy.accounts().stream()
                .flatMap(account -> account.groups().stream())
                .distinct()
                .toList();
        named.forEach(name ->
                Users.gid(name).ifPresent(gid -> groups.put(name, new Group(gid, new TreeSet<>(Users.members(gid))))));
        Stream<String> unknownGroups =
                named.stream().filter(name -> !groups.containsKey(name)).map(name -> "group " + Text.shownWord(name));
        // A rehearsal's users may be another machine's.
        Stream<String> unknownUsers = policy.users().named().keySet().stream()
                .filter(name -> site.isThisMachine() && Users.uid(name).isEmpty())
                .map(name -> "user " + Text.shownWord(name));
        return new GroupMembers(
                groups,
                Stream.concat(unknownGroups, unknownUsers)
                        .limit(MOST_WARNINGS)
                        .map(
                                "the settings name the %s, which this machine does not have; mend that, and run `scontrol reconfigure`"
                                        ::formatted)
                        .toList());
    }

    /** The groups that a fresh login would have. */
    static List<Long> gidsOf(User user) {
        return Users.entry(user.uid()).map(Users::groups).orElse(List.of(user.gid()));
    }

    /** With the user in exactly those groups that have these ids. */
    GroupMembers with(String user, List<Long> gids) {
        var next = new HashMap<>(groups);
        next.replaceAll((_, group) -> {
            if (group.members.contains(user) == gids.contains(group.gid)) {
                return group;
            }
            var members = new TreeSet<>(group.members);
            if (!members.remove(user)) {
                members.add(user);
            }
            return new Group(group.gid, members);
        });
        return next.equals(groups) ? this : new GroupMembers(next, warnings);
    }

    Site appliedTo(Site site) {
        return groups.isEmpty()
                ? site
                : site.withPolicy(site.policy()
                        .withAccounts(site.policy().accounts().stream()
                                .map(this::withMembers)
                                .toList()));
    }

    private Account withMembers(Account account) {
        return account.withGroupMembers(account.groups().stream()
                .flatMap(name -> Stream.ofNullable(groups.get(name)))
                .flatMap(group -> group.members.stream())
                .distinct()
                .toList());
    }
}

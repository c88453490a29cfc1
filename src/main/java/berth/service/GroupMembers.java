package berth.service;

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
 * @param unknown the groups that the machine does not have
 */
record GroupMembers(Map<String, Group> groups, List<String> unknown) {
    static final GroupMembers NONE = new GroupMembers(Map.of(), List.of());

    record Group(long gid, Set<String> members) {}

    static GroupMembers lookUp(Policy policy) {
        var groups = new HashMap<String, Group>();
        List<String> named = policy.accounts().stream()
                .flatMap(account -> account.groups().stream())
                .distinct()
                .toList();
        named.forEach(name ->
                Users.gid(name).ifPresent(gid -> groups.put(name, new Group(gid, new TreeSet<>(Users.members(gid))))));
        return new GroupMembers(
                groups, named.stream().filter(name -> !groups.containsKey(name)).toList());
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
        return next.equals(groups) ? this : new GroupMembers(next, unknown);
    }

    Site appliedTo(Site site) {
        return groups.isEmpty()
                ? site
                : site.withPolicy(site.policy()
                        .withAccounts(site.policy().accounts().stream()
                                .map(this::withMembers)
                                .toList()));
    }

    List<String> warnings() {
        return unknown.stream()
                .map(name -> "an account names the group " + Text.shownWord(name)
                        + ", which this machine does not have; add it or mend the name, and run `scontrol reconfigure`")
                .toList();
    }

    private Account withMembers(Account account) {
        return account.withGroupMembers(account.groups().stream()
                .flatMap(name -> Stream.ofNullable(groups.get(name)))
                .flatMap(group -> group.members.stream())
                .distinct()
                .toList());
    }
}

package berth.model;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.stream.Stream;

/**
 * A project that jobs are charged to. With neither users nor groups it is open to everyone.
 *
 * @param shares its claim on the site, against the other accounts'
 * @param groups Unix groups, whose members belong to it
 * @param groupMembers those members, as far as the service has found them
 * @param qos those that it may use, the default first; empty for all
 * @param limits on all its users' jobs together
 */
@RecordBuilder
public record Account(
        String name,
        int shares,
        List<String> users,
        List<String> groups,
        List<String> groupMembers,
        List<String> qos,
        Limits limits)
        implements AccountBuilder.With {
    public Account {
        users = List.copyOf(users);
        groups = List.copyOf(groups);
        groupMembers = List.copyOf(groupMembers);
        qos = List.copyOf(qos);
    }

    /** With one share and no limit. */
    public static Account open(String name) {
        return new Account(name, 1, List.of(), List.of(), List.of(), List.of(), Limits.NONE);
    }

    public boolean isOpen() {
        return users.isEmpty() && groups.isEmpty();
    }

    public List<String> members() {
        return Stream.concat(users.stream(), groupMembers.stream()).distinct().toList();
    }

    public boolean admits(String user) {
        return isOpen() || users.contains(user) || groupMembers.contains(user);
    }

    /** A group does not list those whose primary group it is. */
    public boolean admits(User user) {
        return admits(user.name()) || groups.contains(user.group());
    }
}

package berth.model;

import java.util.List;

/**
 * A project that jobs are charged to.
 *
 * @param shares its claim on the site, against the other accounts'
 * @param users empty for everyone
 * @param qos those that it may use, the default first; empty for all
 * @param inAll what its running jobs may hold together
 */
public record Account(String name, int shares, List<String> users, List<String> qos, Cap inAll) {
    public Account {
        users = List.copyOf(users);
        qos = List.copyOf(qos);
    }

    public boolean admits(User user) {
        return users.isEmpty() || users.contains(user.name());
    }
}

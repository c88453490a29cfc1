package berth.dialect.accounting;

import static java.util.Objects.requireNonNullElse;

import berth.model.Account;
import berth.model.Cap;
import berth.model.Job;
import berth.model.Site;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A site's accounts as Slurm's tree of associations: the account "root" at the top, the other accounts below it, and
 * each account's users below that account.
 */
public final class Associations {
    static final String ROOT = "root";

    /** An account's own association has no user. */
    record Association(
            int id, int parentId, Account account, @Nullable String user) {
        int depth() {
            return (account.name().equals(ROOT) ? 0 : 1) + (user == null ? 0 : 1);
        }

        String indentedAccount() {
            return account.name().isEmpty() ? "" : " ".repeat(depth()) + account.name();
        }

        String userName() {
            return requireNonNullElse(user, "");
        }

        /** Its claim against its siblings'. An account's users share it equally. */
        int shares() {
            return user == null ? account.shares() : 1;
        }
    }

    private Associations() {}

    /**
     * In the order of the site file, which gives the ids. An account that is open to all lists the visitor. Where the
     * site has none, so that any name will do, the visitor is in an account with no name.
     */
    static List<Association> of(Site site, String visitor) {
        List<Account> accounts = site.policy().accounts();
        var tree = new ArrayList<Account>();
        tree.add(site.policy().account(ROOT).orElseGet(() -> open(ROOT)));
        accounts.stream().filter(account -> !account.name().equals(ROOT)).forEach(tree::add);
        if (accounts.isEmpty()) {
            tree.add(open(""));
        }
        var all = new ArrayList<Association>();
        for (Account account : tree) {
            int id = all.size() + 1;
            if (!account.name().isEmpty()) {
                all.add(new Association(id, id == 1 ? 0 : 1, account, null));
            }
            if (account.name().isEmpty() || accounts.contains(account)) {
                for (String user : account.users().isEmpty() ? List.of(visitor) : account.users()) {
                    all.add(new Association(all.size() + 1, account.name().isEmpty() ? 1 : id, account, user));
                }
            }
        }
        return all;
    }

    /** As Slurm lists them: each account's users by name. */
    static List<Association> listed(Site site, String visitor) {
        return of(site, visitor).stream()
                .sorted(Comparator.comparing(
                                (Association it) -> !it.account.name().equals(ROOT))
                        .thenComparing(it -> it.account.name())
                        .thenComparing(Association::userName))
                .toList();
    }

    /** Zero if the job's account has left the site. */
    public static int idOf(Job job, Site site) {
        String user = job.origin().user().name();
        String account = site.policy().accounts().isEmpty() ? "" : job.demand().account();
        return of(site, user).stream()
                .filter(it -> user.equals(it.user) && it.account.name().equals(account))
                .mapToInt(Association::id)
                .findFirst()
                .orElse(0);
    }

    private static Account open(String name) {
        return new Account(name, 1, List.of(), List.of(), Cap.NONE);
    }
}

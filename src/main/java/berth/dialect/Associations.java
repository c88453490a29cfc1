package berth.dialect;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Snapshot;
import berth.model.Account;
import berth.model.Job;
import berth.model.Ledger;
import berth.model.Limits;
import berth.model.Policy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A site's accounts as Slurm's tree of associations: the account "root" at the top, the other accounts below it, and
 * each account's users below that account. Where the site has none, so that any name will do, the users are in an
 * account with no name.
 *
 * <p>Ids follow the site file, and after that the order in which other users first had a job, so they seldom change.
 */
public final class Associations {
    public static final String ROOT = "root";

    private static final int ROOT_ID = 1;

    /** An account's own association has no user. */
    public record Association(
            int id, int parentId, Account account, @Nullable String user, Limits limits) {
        public int depth() {
            return (account.name().equals(ROOT) ? 0 : 1) + (user == null ? 0 : 1);
        }

        public String indentedAccount() {
            return account.name().isEmpty() ? "" : " ".repeat(depth()) + account.name();
        }

        public String userName() {
            return requireNonNullElse(user, "");
        }

        /** Its claim against its siblings'. An account's users share it equally. */
        public int shares() {
            return user == null ? account.shares() : 1;
        }
    }

    private record Key(String account, String user) {}

    private final Policy policy;
    private final List<Account> accounts;
    private final Map<Key, Association> all = new LinkedHashMap<>();
    private final Map<String, Integer> accountIds = new HashMap<>();

    public Associations(Snapshot snapshot) {
        policy = snapshot.site().policy();
        accounts = policy.accounts().isEmpty() ? List.of(Account.open("")) : policy.accounts();
        addAccount(policy.account(ROOT).orElseGet(() -> Account.open(ROOT)));
        policy.accounts().stream().filter(it -> !it.name().equals(ROOT)).forEach(this::addAccount);
        for (Ledger.Entry entry : snapshot.ledger().entries()) {
            accountOf(entry.account())
                    .filter(account -> account.isOpen() || !account.groups().isEmpty())
                    .ifPresent(account -> addUser(account, entry.user()));
        }
        accounts.forEach(account -> account.groupMembers().forEach(user -> addUser(account, user)));
        policy.users().named().keySet().forEach(this::addToOpenAccounts);
    }

    /** As Slurm lists them: each account's users by name. An account that is open to all has the caller too. */
    public static List<Association> listed(Snapshot snapshot, String caller) {
        var tree = new Associations(snapshot);
        tree.addToOpenAccounts(caller);
        var listed = new ArrayList<>(tree.all.values());
        listed.sort(Comparator.comparing((Association it) -> !it.account.name().equals(ROOT))
                .thenComparing(it -> it.account.name())
                .thenComparing(Association::userName));
        return listed;
    }

    /** Zero if the job's account has left the site, or its owner the account. */
    public int idOf(Job job) {
        return accountOf(job.demand().account())
                .map(account ->
                        all.get(new Key(account.name(), job.origin().user().name())))
                .map(Association::id)
                .orElse(0);
    }

    private Optional<Account> accountOf(@Nullable String name) {
        return policy.accounts().isEmpty() ? Optional.of(accounts.getFirst()) : policy.account(name);
    }

    private void addAccount(Account account) {
        int id = all.size() + 1;
        accountIds.put(account.name(), id);
        all.put(
                new Key(account.name(), ""),
                new Association(id, id == ROOT_ID ? 0 : ROOT_ID, account, null, account.limits()));
        account.users().forEach(user -> addUser(account, user));
    }

    private void addToOpenAccounts(String user) {
        accounts.stream().filter(Account::isOpen).forEach(account -> addUser(account, user));
    }

    /** As on Slurm, a user's association shows the time limit that it has from its account. */
    private void addUser(Account account, String user) {
        Limits own = policy.users().of(user);
        all.putIfAbsent(
                new Key(account.name(), user),
                new Association(
                        all.size() + 1,
                        accountIds.getOrDefault(account.name(), ROOT_ID),
                        account,
                        user,
                        own.withMaxTime(own.maxTime().atMost(account.limits().maxTime()))));
    }
}

package berth.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Account;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Queueing;
import berth.model.Quota;
import berth.model.Refusal;
import berth.model.Reservation;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.model.Upkeep;
import berth.model.User;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which account and QOS a user's request gets, and where it may go with them. */
public record Access(@Nullable String account, Qos qos, List<Quota> quotas) {
    public static Access of(Queueing asked, User user, Policy policy) {
        Optional<Account> account = account(asked.account(), user, policy);
        List<String> allowed = qosOf(account.map(Account::name).orElse(null), policy);
        String name = asked.qos() == null ? allowed.getFirst() : asked.qos();
        Qos qos = allowed.stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .flatMap(policy::qos)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.QOS,
                        "%s no QOS \"%s\"; leave --qos out, or choose from: %s%s"
                                .formatted(
                                        account.map(own -> "account " + own.name() + " has")
                                                .orElse("this site has"),
                                        Text.printable(name),
                                        String.join(", ", allowed),
                                        accountsWith(name, user, policy))));
        String charged = account.map(Account::name).orElse(asked.account());
        return new Access(charged, qos, policy.quotas(user.name(), charged, qos.name()));
    }

    /** The quota with the shortest time limit, if any has one. */
    public Optional<Quota> shortestTime() {
        return quotas.stream()
                .filter(quota -> quota.limits().maxTime().duration().isPresent())
                .min(Comparator.comparingLong(quota -> quota.limits().maxTime().minutes()));
    }

    public TimeLimit longestTimeIn(Partition partition) {
        return quotas.stream().map(quota -> quota.limits().maxTime()).reduce(partition.maxTime(), TimeLimit::atMost);
    }

    /** The quota that lets the fewest jobs into the queue, if any limits them. */
    public Optional<Quota> fewestSubmitted() {
        return quotas.stream()
                .filter(quota -> quota.limits().maxSubmitted() != null)
                .min(Comparator.comparingInt(
                        quota -> requireNonNull(quota.limits().maxSubmitted())));
    }

    /** The default first. */
    public static List<Account> accountsOf(User user, Policy policy) {
        return policy.accounts().stream()
                .filter(account -> account.admits(user))
                .toList();
    }

    /** The default first. */
    public static List<String> qosOf(@Nullable String account, Policy policy) {
        return policy.account(account)
                .map(Account::qos)
                .filter(names -> !names.isEmpty())
                .orElseGet(() -> policy.qos().stream().map(Qos::name).toList());
    }

    void check(Partition partition) {
        if (!partition.accounts().isEmpty()
                && (account == null || !partition.accounts().contains(account))) {
            throw new Refusal(
                    Refusal.Kind.PARTITION_ACCOUNT,
                    "partition %s is only for --account=%s"
                            .formatted(partition.name(), String.join(" or ", partition.accounts())));
        }
        if (!partition.qos().isEmpty() && !partition.qos().contains(qos.name())) {
            throw new Refusal(
                    Refusal.Kind.PARTITION_QOS,
                    "partition %s is only for --qos=%s"
                            .formatted(partition.name(), String.join(" or ", partition.qos())));
        }
    }

    Reservation reservation(String name, User user, Upkeep upkeep) {
        Reservation reservation = upkeep.reservation(name)
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.RESERVATION,
                        "there is no reservation \"" + Text.printable(name)
                                + "\"; `scontrol show reservations` lists them"));
        if (!reservation.admits(user, account)) {
            throw new Refusal(
                    Refusal.Kind.RESERVATION_ACCESS,
                    "reservation " + Text.printable(name)
                            + " is for other users or accounts; `scontrol show reservations` names them");
        }
        return reservation;
    }

    private static Optional<Account> account(@Nullable String name, User user, Policy policy) {
        if (policy.accounts().isEmpty()) {
            return Optional.empty();
        }
        List<Account> own = accountsOf(user, policy);
        if (own.isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.ACCOUNT,
                    "user " + Text.printable(user.name())
                            + " is in no account; add them to one in the site file, or to one of its groups");
        }
        return Optional.of(own.stream()
                .filter(account -> name == null || account.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Refusal(
                        Refusal.Kind.ACCOUNT,
                        "you have no account \"%s\"; leave --account out, or choose from: %s"
                                .formatted(
                                        Text.printable(String.valueOf(name)),
                                        own.stream().map(Account::name).collect(joining(", "))))));
    }

    private static String accountsWith(String qos, User user, Policy policy) {
        return accountsOf(user, policy).stream()
                .filter(account -> account.qos().contains(qos))
                .findFirst()
                .map(account -> "\nit goes with --account=" + account.name())
                .orElse("");
    }
}

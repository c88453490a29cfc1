package berth.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;

/** What each user has used under each account, with old use counting for less. */
public record Ledger(Instant asOf, List<Entry> entries) {
    public static final Ledger EMPTY = new Ledger(Instant.EPOCH, List.of());

    /** {@code account} is empty for jobs that have none. */
    public record Entry(String account, String user, long cpuMillis) {}

    public Ledger {
        entries = List.copyOf(entries);
    }

    /** A user shares in an account from their first job on, even before it has run. */
    public boolean knows(Job job) {
        String account = requireNonNullElse(job.demand().account(), "");
        return entries.stream()
                .anyMatch(entry -> entry.account.equals(account)
                        && entry.user.equals(job.origin().user().name()));
    }

    /** This ledger at a later time, with these jobs' runs so far added. */
    public Ledger charged(Collection<Job> jobs, Policy.Weights weights, Instant now) {
        record Payer(String account, String user) {}
        double halfLives = weights.halfLife().isZero()
                ? 0
                : (double) (now.toEpochMilli() - asOf.toEpochMilli())
                        / weights.halfLife().toMillis();
        double kept = Math.pow(0.5, Math.max(0, halfLives));
        var totals = new LinkedHashMap<Payer, Long>();
        entries.forEach(entry -> totals.put(new Payer(entry.account, entry.user), Math.round(entry.cpuMillis * kept)));
        for (Job job : jobs) {
            totals.merge(
                    new Payer(
                            requireNonNullElse(job.demand().account(), ""),
                            job.origin().user().name()),
                    job.allocation()
                                    .map(held -> held.cpuCount() + (long) held.deviceCount() * weights.gpuCost())
                                    .orElse(0L)
                            * job.elapsed(now).toMillis(),
                    Long::sum);
        }
        var after = new ArrayList<Entry>();
        totals.forEach((payer, used) -> after.add(new Entry(payer.account, payer.user, used)));
        return new Ledger(now, after);
    }
}

package berth.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What each user has used under each account, with old use counting for less. */
public record Ledger(Instant asOf, List<Entry> entries) {
    public static final Ledger EMPTY = new Ledger(Instant.EPOCH, List.of());

    /** {@code account} is empty for jobs that have none. */
    public record Entry(String account, String user, long cpuMillis) {
        private Payer payer() {
            return new Payer(account, user);
        }
    }

    private record Payer(String account, String user) {
        static Payer of(Job job) {
            return new Payer(
                    requireNonNullElse(job.demand().account(), ""),
                    job.origin().user().name());
        }
    }

    public Ledger {
        entries = List.copyOf(entries);
    }

    /** A user shares in an account from their first job on, even before it has run. */
    public boolean knows(Job job) {
        return entries.stream().map(Entry::payer).anyMatch(Payer.of(job)::equals);
    }

    /** This ledger at a later time, with these jobs' runs so far added. */
    public Ledger charged(Collection<Job> jobs, Policy.Weights weights, Instant now) {
        double halfLives = weights.halfLife().isZero()
                ? 0
                : (double) (now.toEpochMilli() - asOf.toEpochMilli())
                        / weights.halfLife().toMillis();
        double kept = Math.pow(0.5, Math.max(0, halfLives));
        var totals = new LinkedHashMap<Payer, Long>();
        entries.forEach(entry -> totals.put(entry.payer(), Math.round(entry.cpuMillis * kept)));
        jobs.forEach(job -> totals.merge(Payer.of(job), cost(job, weights, now), Long::sum));
        return of(now, totals);
    }

    /** Without what these jobs' runs had added when it was {@linkplain #charged charged}. */
    public Ledger refunded(Collection<Job> jobs, Policy.Weights weights) {
        var totals = new LinkedHashMap<Payer, Long>();
        entries.forEach(entry -> totals.put(entry.payer(), entry.cpuMillis));
        jobs.forEach(job ->
                totals.computeIfPresent(Payer.of(job), (_, used) -> Math.max(0, used - cost(job, weights, asOf))));
        return of(asOf, totals);
    }

    private static long cost(Job job, Policy.Weights weights, Instant now) {
        return job.allocation()
                        .map(held -> held.cpuCount() + (long) held.deviceCount() * weights.gpuCost())
                        .orElse(0L)
                * job.elapsed(now).toMillis();
    }

    private static Ledger of(Instant asOf, Map<Payer, Long> totals) {
        var entries = new ArrayList<Entry>();
        totals.forEach((payer, used) -> entries.add(new Entry(payer.account, payer.user, used)));
        return new Ledger(asOf, entries);
    }
}

package berth.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What each user has held under each account, with old use counting for less. CPUs and GPUs are kept apart, so that a
 * change in their costs applies to the past too.
 *
 * @param entries in the order of their first jobs
 */
public record Ledger(Instant asOf, List<Entry> entries) {
    public static final Ledger EMPTY = new Ledger(Instant.EPOCH, List.of());

    /** {@code account} is empty on a site that has none. A shard counts as its part of a GPU. */
    public record Entry(String account, String user, long cpuMillis, long gpuMillis) {
        private Payer payer() {
            return new Payer(account, user);
        }

        private Entry times(double factor) {
            return new Entry(account, user, Math.round(cpuMillis * factor), Math.round(gpuMillis * factor));
        }

        private Entry plus(Entry other) {
            return new Entry(
                    account, user, Math.max(0, cpuMillis + other.cpuMillis), Math.max(0, gpuMillis + other.gpuMillis));
        }
    }

    private record Payer(String account, String user) {
        /** Where any account's name will do, a user must not be able to make entries at will. */
        static Payer of(Job job, Site site) {
            String account =
                    site.policy().accounts().isEmpty() ? null : job.demand().account();
            return new Payer(
                    requireNonNullElse(account, ""), job.origin().user().name());
        }
    }

    public Ledger {
        entries = List.copyOf(entries);
    }

    /** A user shares in an account from their first job on, even before it has run. */
    public boolean knows(Job job, Site site) {
        return entries.stream().map(Entry::payer).anyMatch(Payer.of(job, site)::equals);
    }

    /** This ledger at a later time, with these jobs' runs so far added. */
    public Ledger charged(Collection<Job> jobs, Site site, Instant now) {
        Duration halfLife = site.policy().weightsOrUsual().halfLife();
        double halfLives =
                halfLife.isZero() ? 0 : (double) (now.toEpochMilli() - asOf.toEpochMilli()) / halfLife.toMillis();
        Map<Payer, Entry> totals = byPayer(Math.pow(0.5, Math.max(0, halfLives)));
        jobs.forEach(job -> totals.merge(Payer.of(job, site), use(job, site, now), Entry::plus));
        return new Ledger(now, List.copyOf(totals.values()));
    }

    /** Without what these jobs' runs had added when it was {@linkplain #charged charged}. */
    public Ledger refunded(Collection<Job> jobs, Site site) {
        Map<Payer, Entry> totals = byPayer(1);
        jobs.forEach(job -> totals.computeIfPresent(
                Payer.of(job, site), (_, used) -> used.plus(use(job, site, asOf).times(-1))));
        return new Ledger(asOf, List.copyOf(totals.values()));
    }

    private Map<Payer, Entry> byPayer(double kept) {
        var totals = new LinkedHashMap<Payer, Entry>();
        entries.forEach(entry -> totals.put(entry.payer(), entry.times(kept)));
        return totals;
    }

    private static Entry use(Job job, Site site, Instant now) {
        Payer payer = Payer.of(job, site);
        long millis = job.elapsed(now).toMillis();
        return new Entry(
                payer.account,
                payer.user,
                millis * job.allocation().map(Allocation::cpuCount).orElse(0),
                Math.round(
                        millis * job.allocation().map(held -> gpus(held, site)).orElse(0.0)));
    }

    private static double gpus(Allocation held, Site site) {
        int shards = held.shares().stream().mapToInt(Share::shards).sum();
        return shards == 0
                ? held.deviceCount()
                : (double) shards
                        / Math.max(
                                held.first().shards(),
                                held.nodesIn(site).getFirst().shardsPerGpu());
    }
}

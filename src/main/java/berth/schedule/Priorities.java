package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Account;
import berth.model.Demand;
import berth.model.Job;
import berth.model.Ledger;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Qos;
import berth.model.Queueing;
import berth.model.Site;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Jobs' priorities at one moment. */
public final class Priorities {
    /** Where Slurm counts down from when its only rule is first come, first served. */
    private static final long FIRST_COME = 4_294_901_760L;

    /** Each from 0 to 1, before it is weighted. */
    public record Factors(double age, double fairShare, double partition, double qos) {}

    /**
     * An account's or a user's place in the fair share. The fractions are of the whole site.
     *
     * @param effectiveUse a user's own use, and their part of what others in the account have used
     */
    public record Standing(double share, Held held, double use, double effectiveUse) {
        /** 1 with no use, and a half with use equal to the share. */
        public double factor() {
            return share == 0 ? 0 : Math.pow(2, -effectiveUse / share);
        }
    }

    /** Past use, as far as it has not decayed. {@code costMillis} is what it counts as. */
    public record Held(long cpuMillis, long gpuMillis, long costMillis) {}

    private final Site site;
    private final Ledger ledger;
    private final Instant now;
    private final Map<List<String>, Factors> timeless = new HashMap<>();

    /** The ledger includes what running jobs have used so far. */
    public Priorities(Site site, Ledger ledger, Instant now) {
        this.site = site;
        this.ledger = ledger;
        this.now = now;
    }

    /** Zero for a job that is held. */
    public long of(Job job) {
        return of(job, job.demand());
    }

    public long of(Job job, Demand demand) {
        Queueing queueing = job.request().queueing();
        if (queueing.hold() != Queueing.Hold.NONE) {
            return 0;
        }
        Policy.Weights weights = site.policy().weights();
        if (weights == null) {
            return Math.max(
                    1,
                    FIRST_COME
                            - (job.family().number()
                                    - site.policy().firstJobId().number()
                                    + 1)
                            - queueing.nice());
        }
        return Math.max(1, (long) weighted(factors(job, demand, weights), weights) - queueing.nice());
    }

    public Factors factors(Job job, Demand demand, Policy.Weights weights) {
        String user = job.origin().user().name();
        Factors others = timeless.computeIfAbsent(
                List.of(user, requireNonNullElse(demand.account(), ""), demand.partition(), demand.qos()),
                _ -> new Factors(
                        0,
                        ofUser(requireNonNullElse(demand.account(), ""), user).factor(),
                        fraction(
                                site.partition(demand.partition())
                                        .map(Partition::priority)
                                        .orElse(0),
                                site.partitions().stream()
                                        .mapToInt(Partition::priority)
                                        .max()
                                        .orElse(0)),
                        fraction(
                                site.policy()
                                        .qos(demand.qos())
                                        .map(Qos::priority)
                                        .orElse(0),
                                site.policy().qos().stream()
                                        .mapToInt(Qos::priority)
                                        .max()
                                        .orElse(0))));
        Instant until = job.run() == null ? now : job.run().started();
        double age = Math.clamp(
                fraction(
                        until.toEpochMilli() - job.submitted().toEpochMilli(),
                        weights.maxAge().toMillis()),
                0.0,
                1.0);
        return new Factors(age, others.fairShare, others.partition, others.qos);
    }

    public Standing ofSite() {
        return new Standing(1, held(_ -> true), 1, 1);
    }

    /** On a site without accounts, all jobs count as being in one, whatever they name. */
    public Standing ofAccount(String account) {
        List<Account> accounts = site.policy().accounts();
        double share = accounts.isEmpty()
                ? 1
                : fraction(
                        site.policy().account(account).map(Account::shares).orElse(0),
                        accounts.stream().mapToLong(Account::shares).sum());
        Held held = held(entry -> isIn(entry, account));
        double use = partOfAll(held);
        return new Standing(share, held, use, use);
    }

    /** An account's users share it equally. */
    public Standing ofUser(String account, String user) {
        Standing whole = ofAccount(account);
        var users = new HashSet<>(
                site.policy().account(account).map(Account::members).orElse(List.of()));
        ledger.entries().stream().filter(entry -> isIn(entry, account)).forEach(entry -> users.add(entry.user()));
        users.add(user);
        Held held = held(entry -> isIn(entry, account) && entry.user().equals(user));
        double use = partOfAll(held);
        return new Standing(whole.share / users.size(), held, use, use + (whole.use - use) / users.size());
    }

    private boolean isIn(Ledger.Entry entry, String account) {
        return site.policy().accounts().isEmpty() || entry.account().equals(account);
    }

    private Held held(Predicate<Ledger.Entry> which) {
        long cpu = 0;
        long gpu = 0;
        for (Ledger.Entry entry : ledger.entries()) {
            if (which.test(entry)) {
                cpu += entry.cpuMillis();
                gpu += entry.gpuMillis();
            }
        }
        return new Held(cpu, gpu, site.policy().weightsOrUsual().cost(cpu, gpu));
    }

    private double partOfAll(Held held) {
        return fraction(held.costMillis, held(_ -> true).costMillis);
    }

    private static double weighted(Factors factors, Policy.Weights weights) {
        return factors.age * weights.age()
                + factors.fairShare * weights.fairShare()
                + factors.partition * weights.partition()
                + factors.qos * weights.qos();
    }

    private static double fraction(long part, long whole) {
        return whole == 0 ? 0 : (double) part / whole;
    }
}

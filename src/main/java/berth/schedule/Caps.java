package berth.schedule;

import berth.model.Allocation;
import berth.model.Breach;
import berth.model.Cap;
import berth.model.Demand;
import berth.model.Partition;
import berth.model.Quota;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Site;
import berth.model.User;
import berth.schedule.place.Vacancy;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongBiFunction;

/** What running jobs hold under each limit of a QOS, a user or an account. */
final class Caps {
    private record Key(Quota.Scope scope, String name, String user) {}

    /** Counts as {@link Reason.Capped#heldIn} does, but a job at a time. */
    private static final class Pool {
        final boolean countsShards;
        final Map<Cap.Measure, Long> amounts = new EnumMap<>(Cap.Measure.class);
        final Set<String> sharedGpus = new HashSet<>();

        Pool(Quota.Scope scope) {
            countsShards = scope.isAssociation();
        }

        long growth(Cap.Measure measure, Allocation allocation) {
            boolean mayShare = countsShards && measure == Cap.Measure.GPUS;
            return measure.of(allocation)
                    + (mayShare
                            ? allocation
                                    .sharedGpus()
                                    .filter(id -> !sharedGpus.contains(id))
                                    .count()
                            : 0);
        }

        void add(Allocation allocation) {
            for (Cap.Measure measure : Cap.Measure.values()) {
                amounts.merge(measure, growth(measure, allocation), Long::sum);
            }
            allocation.sharedGpus().forEach(sharedGpus::add);
        }
    }

    private final Site site;
    private final Map<Key, Pool> pools = new HashMap<>();

    Caps(Site site) {
        this.site = site;
    }

    void add(User user, Demand demand, Allocation allocation) {
        for (Quota quota : site.capsOn(user.name(), demand)) {
            if (quota.scope() != Quota.Scope.JOB_IN_QOS) {
                pool(quota.scope(), quota.name(), user).add(allocation);
            }
        }
    }

    Optional<Reason.Capped> brokenBy(User user, Demand demand, Allocation allocation) {
        return brokenBy(user, demand, (pool, measure) -> pool.growth(measure, allocation));
    }

    /** Whether even the least that the job could get is too much. */
    Optional<Reason.Capped> brokenBy(User user, Demand demand) {
        return brokenBy(user, demand, (_, measure) -> switch (measure) {
            case JOBS -> 1;
            case CPUS -> demand.leastCpus();
            case GPUS -> demand.leastGpus();
            case NODES -> demand.leastNodes();
            case MEMORY -> demand.leastMemory().mebibytes();
        });
    }

    /** Refuses a job that is over a limit by itself. */
    void checkAlone(User user, Demand demand, Allocation least) {
        brokenBy(user, demand, least).ifPresent(cap -> {
            String beyond = site.partitions().stream()
                    .filter(partition -> partition.beyondLimits() && cap.scope().isAssociation())
                    .findFirst()
                    .map(partition -> "\nthat limit does not hold with --partition=" + partition.name()
                            + (partition.preemption() == Partition.Preemption.OFF
                                    ? ""
                                    : ", where jobs may be preempted"))
                    .orElse("");
            throw new Refusal(
                    Refusal.Kind.LIMIT,
                    new Breach.Held(cap),
                    "the job needs %s, and %s at most%s"
                            .formatted(
                                    cap.measure().describe(cap.heldIn(List.of(least))),
                                    cap.scope().allows(cap.name(), cap.measure().describe(cap.most())),
                                    beyond));
        });
    }

    /** The room, with no GPU but those whose shards already count towards this limit, and so cost nothing more. */
    List<Vacancy> alreadyCounted(List<Vacancy> room, Reason.Capped cap, User user) {
        Set<String> counted = pool(cap.scope(), cap.name(), user).sharedGpus;
        return room.stream().map(vacancy -> vacancy.sharingOnly(counted)).toList();
    }

    private Optional<Reason.Capped> brokenBy(User user, Demand demand, ToLongBiFunction<Pool, Cap.Measure> growth) {
        for (Quota quota : site.capsOn(user.name(), demand)) {
            Pool pool = pool(quota.scope(), quota.name(), user);
            for (Cap.Measure measure : Cap.Measure.values()) {
                Long most = quota.limits().inAll().most(measure);
                if (most != null && pool.amounts.getOrDefault(measure, 0L) + growth.applyAsLong(pool, measure) > most) {
                    return Optional.of(new Reason.Capped(quota.scope(), quota.name(), measure, most));
                }
            }
        }
        return Optional.empty();
    }

    private Pool pool(Quota.Scope scope, String name, User user) {
        return pools.computeIfAbsent(new Key(scope, name, scope.isPerUser() ? user.name() : ""), _ -> new Pool(scope));
    }
}

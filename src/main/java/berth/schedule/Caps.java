package berth.schedule;

import berth.model.Allocation;
import berth.model.Cap;
import berth.model.Demand;
import berth.model.Policy;
import berth.model.Reason;
import berth.model.User;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** What running jobs hold under each limit of a QOS or an account. */
final class Caps {
    private record Pool(Reason.Capped.Scope scope, String name, String user, Cap cap) {}

    private final Policy policy;
    private final Map<Pool, Map<Cap.Measure, Long>> held = new HashMap<>();

    Caps(Policy policy) {
        this.policy = policy;
    }

    void add(User user, Demand demand, Allocation allocation) {
        for (Pool pool : pools(user, demand)) {
            if (pool.scope != Reason.Capped.Scope.JOB_IN_QOS) {
                Map<Cap.Measure, Long> amounts = held.computeIfAbsent(pool, _ -> new EnumMap<>(Cap.Measure.class));
                for (Cap.Measure measure : Cap.Measure.values()) {
                    amounts.merge(measure, measure.of(allocation), Long::sum);
                }
            }
        }
    }

    Optional<Reason.Capped> brokenBy(User user, Demand demand, Allocation allocation) {
        return brokenBy(user, demand, measure -> measure.of(allocation));
    }

    /** Whether even the least that the job could get is too much. */
    Optional<Reason.Capped> brokenBy(User user, Demand demand) {
        return brokenBy(user, demand, measure -> switch (measure) {
            case JOBS -> 1;
            case CPUS -> demand.leastCpus();
            case GPUS -> demand.leastGpus();
            case NODES -> demand.leastNodes();
            case MEMORY -> demand.leastMemory().mebibytes();
        });
    }

    private Optional<Reason.Capped> brokenBy(User user, Demand demand, ToLongFunction<Cap.Measure> more) {
        for (Pool pool : pools(user, demand)) {
            for (Cap.Measure measure : Cap.Measure.values()) {
                Long most = pool.cap.most(measure);
                if (most != null
                        && held.getOrDefault(pool, Map.of()).getOrDefault(measure, 0L) + more.applyAsLong(measure)
                                > most) {
                    return Optional.of(new Reason.Capped(pool.scope, pool.name, measure, most));
                }
            }
        }
        return Optional.empty();
    }

    private List<Pool> pools(User user, Demand demand) {
        var pools = new ArrayList<Pool>();
        policy.qos(demand.qos()).ifPresent(qos -> {
            pools.add(new Pool(Reason.Capped.Scope.JOB_IN_QOS, qos.name(), "", qos.perJob()));
            pools.add(new Pool(Reason.Capped.Scope.QOS, qos.name(), "", qos.inAll()));
            pools.add(new Pool(Reason.Capped.Scope.USER_IN_QOS, qos.name(), user.name(), qos.perUser()));
        });
        policy.account(demand.account())
                .ifPresent(account ->
                        pools.add(new Pool(Reason.Capped.Scope.ACCOUNT, account.name(), "", account.inAll())));
        pools.removeIf(pool -> pool.cap.equals(Cap.NONE));
        return pools;
    }
}

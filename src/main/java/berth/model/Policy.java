package berth.model;

import static java.util.Objects.requireNonNullElse;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who may use a site, and who goes first.
 *
 * @param accounts empty if any name will do; a job that names none gets the first that admits its user
 * @param users their limits
 * @param qos never empty; the first is the default where no account says otherwise
 * @param weights null for the order of submission
 * @param maxArraySize one more than the highest index of an array
 * @param mailProgram null for this machine's own
 * @param idleGpus null to leave jobs alone whatever their GPUs do
 */
@RecordBuilder
public record Policy(
        List<Account> accounts,
        UserLimits users,
        List<Qos> qos,
        @Nullable Weights weights,
        JobId firstJobId,
        int maxArraySize,
        Retention retention,
        ServiceLimits serviceLimits,
        Hooks hooks,
        @Nullable String mailProgram,
        @Nullable IdleGpus idleGpus)
        implements PolicyBuilder.With {
    public static final Policy DEFAULT = new Policy(
            List.of(),
            UserLimits.NONE,
            List.of(Qos.NORMAL),
            Weights.DEFAULT,
            new JobId(1),
            1_000_001,
            Retention.DEFAULT,
            ServiceLimits.DEFAULT,
            Hooks.NONE,
            null,
            null);

    /** How long all of a job's GPUs may stay idle before it is warned, and before it is cancelled. Null means never. */
    public record IdleGpus(
            @Nullable Duration warnAfter, @Nullable Duration cancelAfter) {}

    /**
     * A job's priority is the sum of these, each times a factor from 0 to 1.
     *
     * @param maxAge the wait at which the age factor reaches 1
     * @param halfLife of past use, in the fair share factor; zero for no decay
     * @param cpuCost with {@code gpuCost}, what holding one for a second counts as in fair share
     */
    @RecordBuilder
    public record Weights(
            int age,
            int fairShare,
            int partition,
            int qos,
            Duration maxAge,
            Duration halfLife,
            int cpuCost,
            int gpuCost)
            implements PolicyWeightsBuilder.With {
        /** Age weighs as much as fair share. With less, new jobs can overtake a busy user's large one for ever. */
        public static final Weights DEFAULT =
                new Weights(10_000, 10_000, 0, 100_000, Duration.ofDays(7), Duration.ofDays(7), 1, 16);

        /** For a real machine with GPUs, which are what its users compete for. */
        public static final Weights BY_GPU_TIME = DEFAULT.withCpuCost(0).withGpuCost(1);

        public long cost(long cpuTime, long gpuTime) {
            return cpuTime * cpuCost + gpuTime * gpuCost;
        }
    }

    public Policy {
        accounts = List.copyOf(accounts);
        qos = List.copyOf(qos);
        if (qos.isEmpty()) {
            throw new IllegalArgumentException("a site has at least one QOS");
        }
    }

    public Optional<Account> account(@Nullable String name) {
        return accounts.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    public Optional<Qos> qos(String name) {
        return qos.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** Use is counted even where it decides nothing. */
    public Weights weightsOrUsual() {
        return requireNonNullElse(weights, Weights.DEFAULT);
    }

    /** All that limit a user's job in this account and QOS, in the order in which Slurm checks them. */
    public List<Quota> quotas(String user, @Nullable String account, String qos) {
        var quotas = new ArrayList<Quota>();
        qos(qos).ifPresent(own -> {
            quotas.add(new Quota(Quota.Scope.JOB_IN_QOS, qos, new Limits(own.perJob(), null, own.maxTime())));
            quotas.add(new Quota(Quota.Scope.QOS, qos, Limits.NONE.withInAll(own.inAll())));
            quotas.add(new Quota(
                    Quota.Scope.USER_IN_QOS,
                    qos,
                    new Limits(own.perUser(), own.maxSubmittedPerUser(), TimeLimit.UNLIMITED)));
        });
        quotas.add(new Quota(Quota.Scope.USER, user, users.of(user)));
        account(account).ifPresent(own -> quotas.add(new Quota(Quota.Scope.ACCOUNT, own.name(), own.limits())));
        quotas.removeIf(quota -> quota.limits().equals(Limits.NONE));
        return quotas;
    }
}

package berth.schedule;

import static java.util.Objects.requireNonNullElse;

import berth.model.Breach;
import berth.model.Job;
import berth.model.Policy;
import berth.model.Quota;
import berth.model.Refusal;
import berth.model.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How many jobs each user and account has in the queue, waiting or running. Each task of an array counts. */
final class Submissions {
    private record Key(Quota.Scope scope, String name, String user) {
        static Key of(Quota.Scope scope, Job job) {
            String user = job.origin().user().name();
            return switch (scope) {
                case JOB_IN_QOS, USER_IN_QOS, QOS -> new Key(scope, job.demand().qos(), user);
                case USER -> new Key(scope, "", user);
                case ACCOUNT -> new Key(scope, requireNonNullElse(job.demand().account(), ""), "");
            };
        }
    }

    private static final List<Quota.Scope> COUNTED =
            List.of(Quota.Scope.USER_IN_QOS, Quota.Scope.USER, Quota.Scope.ACCOUNT);

    private final Map<Key, Long> counts = new HashMap<>();
    private long total;

    void count(Job job, boolean present) {
        long change = present ? job.count() : -job.count();
        total += change;
        for (Quota.Scope scope : COUNTED) {
            counts.merge(Key.of(scope, job), change, (before, more) -> before + more == 0 ? null : before + more);
        }
    }

    long total() {
        return total;
    }

    void checkRoomFor(Job job, Policy policy) {
        limiting(job, policy).forEach(quota -> check(quota, job, job.count()));
    }

    /** {@code tasks} of the job {@code before} are to become {@code after}. */
    record Move(Job before, Job after, int tasks) {}

    /** Only the QOS or account that a job joins needs room for it. */
    void checkRoomFor(List<Move> moves, Policy policy) {
        var arriving = new HashMap<Key, Long>();
        for (Move move : moves) {
            limiting(move.after, policy).forEach(quota -> {
                Key key = Key.of(quota.scope(), move.after);
                if (!key.equals(Key.of(quota.scope(), move.before))) {
                    check(quota, move.after, arriving.merge(key, (long) move.tasks, Long::sum));
                }
            });
        }
    }

    private void check(Quota quota, Job job, long more) {
        long queued = counts.getOrDefault(Key.of(quota.scope(), job), 0L);
        Integer most = quota.limits().maxSubmitted();
        if (most != null && queued + more > most) {
            throw new Refusal(
                    Refusal.Kind.LIMIT,
                    new Breach.Submitted(quota),
                    "%s in the queue; %s %d there, and this is %d more"
                            .formatted(
                                    quota.allows(Text.count(most, "job")),
                                    quota.scope().isPerUser() ? "you have" : "its users have",
                                    queued,
                                    more));
        }
    }

    private static Stream<Quota> limiting(Job job, Policy policy) {
        return policy
                .quotas(
                        job.origin().user().name(),
                        job.demand().account(),
                        job.demand().qos())
                .stream()
                .filter(quota -> quota.limits().maxSubmitted() != null);
    }
}

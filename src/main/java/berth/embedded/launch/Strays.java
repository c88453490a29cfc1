package berth.embedded.launch;

import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Outage;
import berth.model.Queueing;
import berth.os.proc.Processes;
import berth.schedule.Controller;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The steps that still run though the database does not know it, because it was deleted, damaged or restored from a
 * backup. They are left to finish, and no other job gets their devices or their ids meanwhile.
 */
public final class Strays {
    private record Stray(ForgottenJob job, List<Outage> outages) {}

    private final Map<StepId, Stray> living = new ConcurrentHashMap<>();
    private final Set<Outage> caused = new HashSet<>();

    /** {@code onEnd} runs, on another thread, when one has gone. */
    public Strays(Collection<Claim.Holder> holders, Controller controller, Spool spool, Instant now, Runnable onEnd) {
        for (Claim.Holder holder : holders) {
            StepId step = holder.claim().step();
            Job job = controller.job(step.job()).orElse(null);
            if (job != null && StepId.running(job).anyMatch(step::equals)) {
                continue;
            }
            if (job != null && job.state() == JobState.PENDING) {
                // A backup from before its start would have it run twice.
                controller.put(job.withQueueing(queueing -> queueing.withHold(Queueing.Hold.AFTER_RESTORE)), now);
            }
            living.put(step, new Stray(jobOf(holder), outagesOf(holder, now)));
            caused.addAll(outagesOf(holder, now));
            System.getLogger("berth")
                    .log(System.Logger.Level.WARNING, jobOf(holder).describe());
            Thread.ofPlatform().name("stray-" + step).daemon().start(() -> {
                Processes.awaitLateExit(holder.shepherd(), () -> {});
                new Remnants(spool, step).kill();
                spool.remove(step);
                living.remove(step);
                onEnd.run();
            });
        }
    }

    /** The lowest id that a new job may have. */
    public static JobId firstId(JobId sites, Collection<StepId> running) {
        return Stream.concat(
                        Stream.of(sites),
                        running.stream().map(step -> step.job().next()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** One for each step, by job. Any thread may ask. */
    public List<ForgottenJob> jobs() {
        return living.values().stream()
                .map(Stray::job)
                .sorted(Comparator.comparing(ForgottenJob::job))
                .toList();
    }

    /** The others, with those that the strays cause now in place of those that they caused before. */
    public List<Outage> addTo(List<Outage> others) {
        if (caused.isEmpty()) {
            return others;
        }
        var outages = new ArrayList<>(others);
        outages.removeAll(caused);
        living.values().forEach(stray -> outages.addAll(stray.outages));
        return outages;
    }

    private static List<Outage> outagesOf(Claim.Holder holder, Instant now) {
        return holder.claim().devices().entrySet().stream()
                .flatMap(node -> node.getValue().stream()
                        .map(id -> new Outage(
                                node.getKey(),
                                id,
                                Outage.Cause.OCCUPIED,
                                jobOf(holder).describe(),
                                now)))
                .toList();
    }

    private static ForgottenJob jobOf(Claim.Holder holder) {
        return new ForgottenJob(holder.claim().step().job(), holder.shepherd().pid());
    }
}

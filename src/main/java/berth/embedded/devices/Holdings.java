package berth.embedded.devices;

import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.slurm.JobText;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which jobs run, and which devices each holds. The engine's thread writes it, and the vendors' threads read it. */
final class Holdings {
    /** A job as it is shown: "12", or "12_3". */
    record Owner(JobId id, String label) {
        static Owner of(Job job) {
            return new Owner(job.id(), JobText.id(job));
        }
    }

    /** How long after a job's end a driver may still list its processes. */
    static final Duration AFTERGLOW = Duration.ofSeconds(5);

    private record Departure(Job job, Instant at) {}

    private final Map<JobId, Job> running = new LinkedHashMap<>();
    private final Map<String, Departure> departures = new HashMap<>();

    /** Takes a job's latest value. Returns whether it has just taken a device. */
    synchronized boolean note(Job job, Instant now) {
        Job before = job.state().holdsResources() ? running.put(job.id(), job) : running.remove(job.id());
        boolean sameRun = before != null && job.state().holdsResources() && before.restarts() == job.restarts();
        if (before != null && !sameRun) {
            devices(before).forEach(device -> departures.put(device, new Departure(before, now)));
        }
        return !sameRun && job.state().holdsResources() && !devices(job).isEmpty();
    }

    synchronized Optional<Owner> running(JobId id) {
        return Optional.ofNullable(running.get(id)).map(Owner::of);
    }

    synchronized boolean holds(JobId id, String device) {
        Job job = running.get(id);
        return job != null && devices(job).contains(device);
    }

    /** The job that took the device last, if it still holds it or has only just left. */
    synchronized Optional<Owner> likelyUser(String device, Instant now) {
        return running.values().stream()
                .filter(job -> devices(job).contains(device))
                .reduce((_, later) -> later)
                .or(() -> Optional.ofNullable(departures.get(device))
                        .filter(departure -> now.isBefore(departure.at.plus(AFTERGLOW)))
                        .map(Departure::job))
                .map(Owner::of);
    }

    private static List<String> devices(Job job) {
        return job.allocation().orElseThrow().first().devices().stream()
                .map(Device::id)
                .toList();
    }
}

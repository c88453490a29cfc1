package berth.engine;

import berth.model.Holdup;
import berth.model.Job;
import berth.model.Reason;
import berth.model.Site;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The site and some of its jobs, oldest first, at one moment. */
public record Snapshot(Instant taken, Site site, List<Job> jobs, List<Holdup> holdups) {
    public Snapshot {
        jobs = List.copyOf(jobs);
        holdups = List.copyOf(holdups);
    }

    public Optional<Reason> reasonFor(Job job) {
        return Holdup.reasonFor(job, holdups);
    }
}

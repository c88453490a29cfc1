package berth.schedule;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Site;
import berth.model.User;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Keeps room under its limits for each job that has claimed nodes. Otherwise a later job of the same user, account or
 * QOS could keep off those nodes and still delay it, by using up the limit.
 */
final class CapClaims {
    private record Stay(User user, Demand demand, Allocation allocation, Instant until) {}

    /** {@code then} counts what will be held once the job has started. */
    private record Claim(JobId job, Instant from, Caps then) {
        void add(Stay stay) {
            if (stay.until.isAfter(from)) {
                then.add(stay.user, stay.demand, stay.allocation);
            }
        }
    }

    private final Site site;
    private final List<Stay> stays = new ArrayList<>();
    private final List<Claim> claims = new ArrayList<>();

    CapClaims(Site site) {
        this.site = site;
    }

    void add(User user, Demand demand, Tenant tenant) {
        var stay = new Stay(user, demand, tenant.allocation(), tenant.until());
        stays.add(stay);
        claims.forEach(claim -> claim.add(stay));
    }

    void claim(Job job, Demand demand, Allocation allocation, Instant from) {
        User user = job.origin().user();
        if (!site.capsOn(user.name(), demand).isEmpty()) {
            var claim = new Claim(job.id(), from, new Caps(site));
            stays.forEach(claim::add);
            claim.then.add(user, demand, allocation);
            claims.add(claim);
        }
    }

    /** The job that this one would delay, if it held so much until then. */
    Optional<JobId> delayedBy(Job job, Demand demand, Allocation allocation, Instant until) {
        return claims.stream()
                .filter(claim -> !claim.job.equals(job.id())
                        && until.isAfter(claim.from)
                        && claim.then
                                .brokenBy(job.origin().user(), demand, allocation)
                                .isPresent())
                .map(Claim::job)
                .findFirst();
    }
}

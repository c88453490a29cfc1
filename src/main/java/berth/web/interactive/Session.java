package berth.web.interactive;

import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Piece;
import berth.model.JobState;
import berth.model.Text;
import berth.slurm.HostList;
import berth.web.CachedTarget;
import berth.web.Link;
import berth.web.NotFound;
import berth.web.jobs.RequestedJob;
import java.util.Optional;
import java.util.regex.Pattern;

/** One of the user's own interactive jobs. */
record Session(SessionKind kind, JobPage.Entry job) {
    /** How much the user's own lines may print before the job says where it is. */
    static final int MOST_OUTPUT_BEFORE_READY = 1 << 20;

    private static final Pattern READY =
            Pattern.compile("(?m)^berth: ready on (\\S+) in (/tmp/berth-interactive\\.\\w+)\n");

    /** Where it listens. */
    record Address(String node, String folder) {}

    static Optional<Session> of(JobPage.Entry job, String user) {
        return SessionKind.ofJob(job.name())
                .filter(_ -> job.user().equals(user) && job.ref().tasks() == null)
                .map(kind -> new Session(kind, job));
    }

    static Session named(String id, CachedTarget target) {
        RequestedJob named = RequestedJob.of(id, target);
        return of(named.first(), target.user())
                .orElseThrow(() -> new NotFound("job " + named.ref() + " is not an interactive job of yours"));
    }

    Link link() {
        return Link.to("interactive", job.id());
    }

    Link link(String part) {
        return Link.to("interactive", job.id(), part);
    }

    boolean isRunning() {
        return job.status().state() == JobState.RUNNING;
    }

    /** Empty until its program listens. Others may be able to write the output, so only a node of the job counts. */
    Optional<Address> address(CachedTarget target) {
        JobStatus.Output output = job.status().output();
        JobStatus.Grant grant = job.status().grant();
        if (!isRunning() || output == null || grant == null) {
            return Optional.empty();
        }
        Piece start = target.venue().engine().output(output.out(), 0, MOST_OUTPUT_BEFORE_READY);
        return READY.matcher(Text.decode(start.bytes()))
                .results()
                .map(line -> new Address(line.group(1), line.group(2)))
                .filter(address -> !start.modified().isBefore(output.since())
                        && HostList.expand(grant.nodes()).contains(address.node))
                .reduce((_, later) -> later);
    }
}

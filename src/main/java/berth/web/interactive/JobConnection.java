package berth.web.interactive;

import berth.engine.Entrance;
import berth.model.JobId;
import berth.model.Problem;
import berth.web.CachedTarget;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The portal's connection to one job. It makes a {@link Bridge} when one is wanted, and again after that was lost. */
final class JobConnection implements AutoCloseable {
    /** A notebook asks many times a second, and each try is a step or a login. */
    private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(5);

    private record Failure(String message, Instant until) {}

    private final CachedTarget target;
    private final JobId job;
    private volatile Session.@Nullable Address address;
    private volatile @Nullable Bridge bridge;
    private @Nullable Failure failure;

    JobConnection(CachedTarget target, JobId job) {
        this.target = target;
        this.job = job;
    }

    /** Empty unless it is ready. The output is read only until it has told, so the user may then remove it. */
    Optional<Session.Address> address(Session session) {
        if (address == null) {
            session.address(target).ifPresent(told -> address = told);
        }
        return Optional.ofNullable(address).filter(_ -> session.isRunning());
    }

    synchronized Bridge bridge() {
        Bridge last = bridge;
        if (last != null && last.keep()) {
            return last;
        }
        if (failure != null && Instant.now().isBefore(failure.until)) {
            throw new Problem(failure.message);
        }
        Bridge made = connect();
        bridge = made;
        return made;
    }

    @Override
    public void close() {
        Optional.ofNullable(bridge).ifPresent(Bridge::close);
    }

    private Bridge connect() {
        Session session = Session.named(job.toString(), target);
        Session.Address place = address(session)
                .orElseThrow(() -> new Problem(
                        "job " + job + (session.job().status().state().isFinal() ? " has ended" : " is not ready")));
        var message = new StringBuilder("cannot reach job " + job + " on " + place.node());
        for (Entrance entrance : target.venue().engine().entrances(job, place.node())) {
            try {
                return Bridge.through(entrance, place.folder());
            } catch (IOException refusal) {
                message.append("\n`%s`: %s".formatted(entrance.name(), refusal.getMessage()));
            }
        }
        message.append("\nUnless the job has just ended, ask the cluster's staff how to get a shell on a job's node.");
        failure = new Failure(message.toString(), Instant.now().plus(REST_AFTER_FAILURE));
        throw new Problem(failure.message);
    }
}

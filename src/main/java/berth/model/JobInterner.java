package berth.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a job share its parts with recent jobs that have equal ones. Each job is parsed or loaded apart, yet most in a
 * long queue differ in little but their ids, and their copies would be most of the service's memory.
 *
 * <p>It remembers a fixed number of values, and a new one takes the place of whichever has its slot. Not thread-safe.
 */
public final class JobInterner {
    private static final int SLOTS = 1021;

    private final @Nullable Object[] recent = new Object[SLOTS];

    /** An equal job. */
    public Job intern(Job job) {
        Origin origin = job.origin();
        return job.with()
                .origin(new Origin(
                        origin.key(),
                        shared(origin.user()),
                        shared(origin.host()),
                        shared(origin.folder()),
                        origin.session()))
                .request(shared(withSharedParts(job.request())))
                .demands(shared(List.copyOf(
                        job.demands().stream().map(this::withSharedParts).toList())))
                .build();
    }

    private Request withSharedParts(Request request) {
        return request.with()
                .name(shared(request.name()))
                .partitions(shared(request.partitions()))
                .timeLimit(sharedOrNull(request.timeLimit()))
                .resources(shared(request.resources()))
                .placement(shared(request.placement()))
                .queueing(shared(request.queueing()))
                .folder(shared(request.folder()))
                .command(sharedOrNull(request.command()))
                .streams(sharedOrNull(request.streams()))
                .mail(sharedOrNull(request.mail()))
                .commandLine(sharedOrNull(request.commandLine()))
                .build();
    }

    private Demand withSharedParts(Demand demand) {
        return new Demand(
                shared(demand.partition()),
                sharedOrNull(demand.account()),
                shared(demand.qos()),
                shared(demand.timeLimit()),
                shared(demand.resources()),
                shared(demand.placement()));
    }

    private <T> @Nullable T sharedOrNull(@Nullable T value) {
        return value == null ? null : shared(value);
    }

    @SuppressWarnings("unchecked") // What equals a string, a record or a list of those is of its type.
    private <T> T shared(T value) {
        int slot = Math.floorMod(value.hashCode(), SLOTS);
        Object known = recent[slot];
        if (known != null && known.equals(value)) {
            return (T) known;
        }
        recent[slot] = value;
        return value;
    }
}

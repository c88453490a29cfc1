package berth.service;

import berth.engine.JobStatus;
import berth.model.JobRef;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What berth's own commands can ask of the service. Each call is one connection, with JSON each way. */
final class Calls {
    enum Method {
        SNAPSHOT,
        SUBMIT,
        TRIAL,
        CANCEL,
        HOLD,
        RELEASE,
        JOBS,
        RECIPE,
        WATCH,
        SURVEY,
        DRAIN_OR_RESUME,
        OVERVIEW,
        USES,
        SUMS,
        LAYOUT,
        NODES,
        WHY,
        SAFEGUARDS,
        STATUS,
        STOP
    }

    /**
     * @param lastLook null at the first
     * @param seen the job then, unless it is an array
     */
    record Watch(
            JobRef job,
            @Nullable Instant lastLook,
            @Nullable JobStatus seen) {}

    private Calls() {}
}

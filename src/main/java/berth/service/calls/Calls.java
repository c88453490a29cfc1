package berth.service.calls;

import static java.util.Objects.requireNonNull;

import berth.engine.JobStatus;
import berth.json.Json;
import berth.model.JobRef;
import berth.model.Problem;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What berth's own commands can ask of the service. Each call is one connection, with JSON each way. */
public final class Calls {
    public enum Method {
        SNAPSHOT,
        SUBMIT,
        TRIAL,
        CANCEL,
        HOLD,
        RELEASE,
        JOBS,
        RECIPE,
        LATEST,
        WATCH,
        SURVEY,
        DRAIN_OR_RESUME,
        OVERVIEW,
        EFFORT,
        USES,
        SUMS,
        LAYOUT,
        NODES,
        WHY,
        SAFEGUARDS,
        STATUS,
        STOP
    }

    public record Jobs(List<JobRef> all) {
        public Jobs {
            all = List.copyOf(all);
        }
    }

    /**
     * A wait for news of a job.
     *
     * @param lastLook null at the first
     * @param seen the job then, unless it is an array
     */
    public record Watch(
            JobRef job,
            @Nullable Instant lastLook,
            @Nullable JobStatus seen) {
        public Watch {
            requireNonNull(job);
        }
    }

    private Calls() {}

    public static Method method(String name) {
        try {
            return Method.valueOf(name);
        } catch (IllegalArgumentException unknown) {
            throw unreadable();
        }
    }

    /** Each argument's constructor checks it, so that the engine's thread is never the first to meet what is missing. */
    public static <T> T argument(byte[] json, Class<T> type) {
        try {
            return Json.read(json, type);
        } catch (RuntimeException malformed) {
            throw unreadable();
        }
    }

    private static Problem unreadable() {
        return new Problem(
                "the service cannot read this request; if it is from another version of berth, run `berth service stop` and try again");
    }
}

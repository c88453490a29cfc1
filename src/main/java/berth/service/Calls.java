package berth.service;

import berth.engine.Progress;
import berth.model.JobId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What berth's own commands can ask of the service. Each call is one connection, with JSON each way. */
final class Calls {
    enum Method {
        SNAPSHOT,
        SUBMIT,
        CANCEL,
        PROGRESS,
        STATUS,
        STOP
    }

    record Cancel(List<JobId> jobs) {}

    record Watch(JobId job, @Nullable Progress seen) {}

    private Calls() {}
}

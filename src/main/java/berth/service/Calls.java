package berth.service;

import berth.engine.Progress;
import berth.model.Control;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Rejection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What berth's own commands can ask of the service. Each call is one connection, with JSON each way. */
final class Calls {
    enum Method {
        SNAPSHOT,
        SUBMIT,
        CONTROL,
        PROGRESS,
        STATUS,
        STOP
    }

    record Order(List<JobRef> jobs, Control control) {}

    record Rejections(List<Rejection> all) {}

    record Watch(JobId job, @Nullable Progress seen) {}

    private Calls() {}
}

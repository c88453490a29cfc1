package berth.web.interactive;

import berth.model.JobId;
import berth.web.Lookout;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One {@link Line} for each job, however many tabs show it. */
final class Lines implements AutoCloseable {
    private final Lookout lookout;
    private final Map<JobId, Line> lines = new ConcurrentHashMap<>();

    Lines(Lookout lookout) {
        this.lookout = lookout;
    }

    Line to(Session session) {
        return lines.computeIfAbsent(session.job().id(), job -> new Line(lookout, job));
    }

    @Override
    public void close() {
        lines.values().forEach(Line::close);
    }
}

package berth.web.interactive;

import berth.model.JobId;
import berth.web.CachedTarget;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One {@link JobConnection} for each job, however many tabs show it. */
final class JobConnections implements AutoCloseable {
    private final CachedTarget target;
    private final Map<JobId, JobConnection> connections = new ConcurrentHashMap<>();

    JobConnections(CachedTarget target) {
        this.target = target;
    }

    JobConnection to(Session session) {
        return connections.computeIfAbsent(session.job().id(), job -> new JobConnection(target, job));
    }

    @Override
    public void close() {
        connections.values().forEach(JobConnection::close);
    }
}

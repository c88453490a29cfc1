package berth.model;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * Jobs as a user names them: "12" is that job or all of that array, and "12_3" or "12_[1-3]" some of an array's tasks.
 */
public record JobRef(JobId id, @Nullable Indices tasks) {
    public JobRef {
        // A client's JSON may leave it out, and the engine's thread must not be the first to notice.
        requireNonNull(id);
        if (tasks != null && !tasks.areOfAnArray()) {
            throw new IllegalArgumentException("job " + id + " cannot have the tasks " + tasks.ranges());
        }
    }

    public static JobRef of(JobId id) {
        return new JobRef(id, null);
    }

    /** This job and no other, even if it has the id of its array. */
    public static JobRef exactly(Job job) {
        return job.array() == null
                ? of(job.id())
                : new JobRef(job.array().id(), job.array().indices());
    }

    /** Whether it names the job, or any of the tasks that the job stands for. */
    public boolean matches(Job job) {
        if (tasks == null) {
            return job.id().equals(id) || job.family().equals(id);
        }
        return job.array() != null
                && job.array().id().equals(id)
                && !job.array().indices().and(tasks).isEmpty();
    }

    @Override
    public String toString() {
        if (tasks == null) {
            return id.toString();
        }
        return id + (tasks.size() == 1 ? "_" + tasks : "_[" + tasks + "]");
    }
}

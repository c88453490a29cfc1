package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.engine.JobStatus;
import berth.model.Indices;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.TimeLimit;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one run of a job, or of some of an array's tasks that have not run.
 *
 * @param job as users name it: "12", "12_3" or "12_[4-9]"
 * @param state null where Slurm has forgotten it
 * @param started null if it has not
 * @param accounted what Slurm measured
 */
@RecordBuilder
record Run(
        String job,
        JobId id,
        int restarts,
        String name,
        String user,
        String partition,
        @Nullable String account,
        String qos,
        @Nullable JobState state,
        JobStatus.Exit exit,
        boolean stepFailed,
        @Nullable Instant started,
        Duration elapsed,
        TimeLimit limit,
        JobStatus.@Nullable Grant grant,
        JobStatus.@Nullable Usage accounted)
        implements RunBuilder.With {
    /** The most by which a node's clock is taken to be behind the controller's. */
    static final Duration CLOCKS_DIFFER = Duration.ofSeconds(10);

    /** For a run that Slurm no longer knows. It lasted at least as long as its samples. */
    static Optional<Run> ofSamples(List<SampleFile> files) {
        List<Post> posts = files.stream().map(SampleFile::post).toList();
        return posts.stream().filter(post -> post.title() != null).findFirst().map(first -> {
            Post.Title title = requireNonNull(first.title());
            return RunBuilder.builder()
                    .job(first.job())
                    .id(first.id())
                    .restarts(first.restarts())
                    .name(title.name())
                    .user(title.user())
                    .partition(title.partition())
                    .qos("")
                    .exit(JobStatus.Exit.CLEAN)
                    .started(first.started())
                    .elapsed(files.stream()
                            .map(file -> file.recording().reached())
                            .max(Comparator.naturalOrder())
                            .orElseThrow())
                    .limit(requireNonNullElse(Asked.parse(title.asked()).timeLimit(), TimeLimit.UNLIMITED))
                    .grant(new JobStatus.Grant(
                            HostList.fold(HostList.sorted(
                                    posts.stream().map(Post::node).toList())),
                            false,
                            posts.stream().mapToLong(Post::cpus).sum(),
                            posts.stream().map(Post::memory).reduce(Memory.NONE, Memory::plus),
                            posts.stream()
                                    .filter(post -> post.shards() == 0)
                                    .mapToLong(Post::gpus)
                                    .sum(),
                            posts.stream().mapToLong(Post::shards).sum(),
                            List.of()))
                    .build();
        });
    }

    /** Job ids come round again, and several clusters may share a home folder. */
    boolean covers(Post post) {
        return started != null
                && grant != null
                && post.job().equals(job)
                && post.started().plus(CLOCKS_DIFFER).isAfter(started)
                && post.started().minus(CLOCKS_DIFFER).isBefore(started.plus(elapsed))
                && HostList.expand(grant.nodes()).contains(post.node());
    }

    /** The accounts start a new record when a job gives up nodes. It held them all when its samplers started. */
    Run continuing(Run earlier) {
        return withRestarts(earlier.restarts)
                .withStarted(earlier.started)
                .withElapsed(earlier.elapsed.plus(elapsed))
                .withGrant(earlier.grant);
    }

    /** Whether Slurm says so. */
    boolean hasEnded() {
        return state != null && state.isFinal();
    }

    /** Its tasks, if it is of an array. */
    Optional<Indices> tasks() {
        return JobRefs.parse(job).map(JobRef::tasks);
    }

    boolean isNamedBy(JobRef wanted) {
        if (!job.equals(wanted.id().toString()) && !job.startsWith(wanted.id() + "_")) {
            return wanted.tasks() == null && id.equals(wanted.id());
        }
        Indices named = wanted.tasks();
        return named == null || tasks().filter(own -> !own.and(named).isEmpty()).isPresent();
    }
}

package berth.engine;

import static java.util.Objects.requireNonNull;

import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Text;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list, and which page of them.
 *
 * @param job a job, an array or some of its tasks; null for any, as with the other filters
 * @param states empty for any
 * @param name a part of it, in any case
 * @param sort jobs that are equal by it are in the order of their ids
 */
@RecordBuilder
public record JobQuery(
        @Nullable JobRef job,
        @Nullable String user,
        Set<JobState> states,
        @Nullable String partition,
        @Nullable String name,
        Sort sort,
        boolean descending,
        int offset,
        int limit)
        implements JobQueryBuilder.With {
    public static final int LARGEST_PAGE = 10_000;

    /** Everyone's jobs, the newest first. */
    public static final JobQuery LATEST = new JobQuery(null, null, Set.of(), null, null, Sort.ID, true, 0, 50);

    public enum Sort {
        ID,
        NAME,
        USER,
        STATE,
        ELAPSED
    }

    public JobQuery {
        states = Set.copyOf(states);
        requireNonNull(sort);
        if (offset < 0 || limit < 0 || limit > LARGEST_PAGE) {
            throw new IllegalArgumentException("not a page: " + limit + " jobs from " + offset);
        }
    }

    public boolean takes(JobState state) {
        return states.isEmpty() || states.contains(state);
    }

    /** For an engine that has all the candidates in hand. */
    public JobPage pageOf(Instant taken, Stream<JobPage.Entry> candidates, List<String> notes) {
        List<JobPage.Entry> matching = candidates.filter(this::takes).toList();
        Comparator<JobPage.Entry> order = ascending().thenComparing(JobPage.Entry::id);
        return new JobPage(
                taken,
                matching.stream()
                        .sorted(descending ? order.reversed() : order)
                        .skip(offset)
                        .limit(limit)
                        .toList(),
                matching.size(),
                notes);
    }

    private boolean takes(JobPage.Entry entry) {
        return takes(entry.status().state())
                && (job == null || entry.isNamedBy(job))
                && (user == null || user.equals(entry.user()))
                && (partition == null || Text.split(entry.partition(), ',').contains(partition))
                && (name == null || entry.name().toLowerCase(Locale.ROOT).contains(name.toLowerCase(Locale.ROOT)));
    }

    private Comparator<JobPage.Entry> ascending() {
        return switch (sort) {
            case ID -> Comparator.comparing(JobPage.Entry::id);
            case NAME -> Comparator.comparing(JobPage.Entry::name, String.CASE_INSENSITIVE_ORDER);
            case USER -> Comparator.comparing(JobPage.Entry::user);
            case STATE -> Comparator.comparing(entry -> entry.status().state());
            case ELAPSED -> Comparator.comparing(JobPage.Entry::elapsed);
        };
    }
}

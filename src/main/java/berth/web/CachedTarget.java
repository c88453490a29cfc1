package berth.web;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Layout;
import berth.engine.NodeList;
import berth.engine.Survey;
import berth.engine.Venue;
import berth.model.JobRef;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The target as the portal's pages see it. However many tabs are open, the engine is asked the same no more often than
 * {@link Engine#restBetweenLooks} allows. Every change goes through {@link #change}, which empties the cache.
 */
public final class CachedTarget {
    /** For lists of jobs, nodes and devices. A real Slurm's engine has its own, longer cache for those. */
    private static final Duration FOR_LISTS = Duration.ofSeconds(1);

    private static final Duration FOR_LAYOUT = Duration.ofSeconds(10);

    private final Venue venue;
    private final String user;
    private final AnswerCache cache = new AnswerCache(InstantSource.system());
    private volatile @Nullable Layout lastLayout;

    CachedTarget(Venue venue) {
        this.venue = venue;
        this.user = venue.host().user().name();
    }

    public Venue venue() {
        return venue;
    }

    /** On the target. */
    public String user() {
        return user;
    }

    public ZoneId zone() {
        return venue.caller().timeZone();
    }

    /** Asks the engine, unless the last answer for this key is recent enough. */
    public <T> T cached(Object key, Function<Engine, T> question) {
        return cached(key, Duration.ZERO, question);
    }

    /** For an answer that takes so much work that it is worth keeping for {@code atLeast}. */
    public <T> T cached(Object key, Duration atLeast, Function<Engine, T> question) {
        Duration life = Collections.max(List.of(atLeast, venue.engine().restBetweenLooks()));
        return cache.get(key, life, () -> question.apply(venue.engine()));
    }

    public <T> T change(Function<Engine, T> order) {
        try {
            return order.apply(venue.engine());
        } finally {
            cache.forget();
        }
    }

    /** {@code order} is such as {@link Engine#hold}. */
    public void control(BiConsumer<Engine, JobRef> order, JobRef jobs) {
        var _ = change(engine -> {
            order.accept(engine, jobs);
            return jobs;
        });
    }

    /** While a cluster does not answer, the last that it told. Empty if it never has. */
    public Optional<Layout> layout() {
        cache.get(Layout.class, FOR_LAYOUT, venue.engine()::layout).ifPresent(told -> lastLayout = told);
        return Optional.ofNullable(lastLayout);
    }

    public JobPage jobs(JobQuery query) {
        return briefly(query, () -> venue.engine().jobs(query));
    }

    public NodeList nodes() {
        return briefly(NodeList.class, venue.engine()::nodes);
    }

    public Survey survey() {
        return briefly(Survey.class, () -> venue.engine().survey(new Survey.Scope(null, Set.of(), false)));
    }

    private <T> T briefly(Object key, Supplier<T> question) {
        return cache.get(key, Collections.min(List.of(FOR_LISTS, venue.engine().restBetweenLooks())), question);
    }
}

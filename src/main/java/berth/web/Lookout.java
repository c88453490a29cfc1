package berth.web;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Layout;
import berth.engine.NodeList;
import berth.engine.Survey;
import berth.engine.Venue;
import java.time.Duration;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The target as the portal's pages see it. However many tabs are open and however often they ask, the engine is asked
 * no more often than it likes. Every change goes through {@link #change}, so that the next look shows it.
 */
public final class Lookout {
    /** For lists, which an engine that must be spared holds to its own rate. */
    private static final Duration MOMENT = Duration.ofSeconds(1);

    private static final Duration FOR_LAYOUT = Duration.ofSeconds(10);

    private final Venue venue;
    private final String user;
    private final Recent recent = new Recent(InstantSource.system());

    Lookout(Venue venue) {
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

    /** The answer that was last given for this key, unless the engine has had its rest since. */
    public <T> T look(Object key, Function<Engine, T> question) {
        return look(key, Duration.ZERO, question);
    }

    /** For an answer that takes so much work that it is worth keeping for {@code atLeast}. */
    public <T> T look(Object key, Duration atLeast, Function<Engine, T> question) {
        Duration life = Collections.max(List.of(atLeast, venue.engine().restBetweenLooks()));
        return recent.get(key, life, () -> question.apply(venue.engine()));
    }

    public <T> T change(Function<Engine, T> order) {
        try {
            return order.apply(venue.engine());
        } finally {
            recent.forget();
        }
    }

    public Optional<Layout> layout() {
        return recent.get(Layout.class, FOR_LAYOUT, venue.engine()::layout);
    }

    public JobPage jobs(JobQuery query) {
        return glance(query, () -> venue.engine().jobs(query));
    }

    public NodeList nodes() {
        return glance(NodeList.class, venue.engine()::nodes);
    }

    public Survey survey() {
        return glance(Survey.class, () -> venue.engine().survey(new Survey.Scope(null, Set.of(), false)));
    }

    private <T> T glance(Object key, Supplier<T> question) {
        return recent.get(key, Collections.min(List.of(MOMENT, venue.engine().restBetweenLooks())), question);
    }
}

package berth.schedule;

import berth.model.Demand;
import berth.model.Job;
import berth.model.User;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The lines of jobs that rank alike but for their age, whatever they ask for. Their order never changes with time or
 * fair share, so it is kept here, and a pass need not rank the lines that it does not reach.
 */
final class Cohort {
    /** All that {@link Turns} orders jobs by, but their age. */
    record Key(User user, int nice, List<Route> routes) {
        static Key of(Job job) {
            return new Key(
                    job.origin().user(),
                    job.request().queueing().nice(),
                    job.demands().stream().map(Route::of).toList());
        }
    }

    record Route(String partition, @Nullable String account, String qos, boolean inReservation) {
        static Route of(Demand demand) {
            return new Route(
                    demand.partition(),
                    demand.account(),
                    demand.qos(),
                    demand.placement().reservation() != null);
        }
    }

    private static final Comparator<Line> OLDEST_HEAD_FIRST = Comparator.comparing(Line::head, Line.OLDEST_FIRST);

    private final Key key;
    private final Map<Line.Key, Line> byKey = HashMap.newHashMap(1);
    private final NavigableSet<Line> lines = new TreeSet<>(OLDEST_HEAD_FIRST);

    Cohort(Key key) {
        this.key = key;
    }

    Key key() {
        return key;
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    /** The one with the oldest head first. */
    Iterator<Line> lines() {
        return lines.iterator();
    }

    /** Returns the line that the job has joined. */
    Line add(Job job) {
        var kind = Line.Key.of(job);
        Line line = byKey.get(kind);
        if (line == null) {
            line = new Line(this, job);
            byKey.put(kind, line);
        } else {
            // It is sorted by its head, which may change.
            lines.remove(line);
            line.add(job);
        }
        lines.add(line);
        return line;
    }

    void remove(Job job, Line line) {
        lines.remove(line);
        if (line.hasSeveral()) {
            line.remove(job);
            lines.add(line);
        } else {
            byKey.remove(Line.Key.of(job));
        }
    }
}

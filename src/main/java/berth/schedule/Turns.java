package berth.schedule;

import berth.model.Demand;
import berth.model.Job;
import berth.model.Partition;
import berth.model.Site;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which waiting jobs are tried: by reservation, tier, priority and age. A job has a turn in each of its
 * partitions. It merges the cohorts' orders as it goes, so its cost follows the turns that are taken, not the queue.
 */
final class Turns {
    /** How far down the queue backfill looks, in lines. No cohort gives more than so many a turn. */
    static final int DEPTH = 500;

    /** A line's next job in one of its partitions. {@code choice} is that partition's place among the job's. */
    record Turn(LineCursor cursor, Job job, int choice, int tier, long priority) {
        Demand demand() {
            return job.demands().get(choice);
        }

        Line line() {
            return cursor.line;
        }

        /** Whether the job has been dealt with in another partition since. */
        private boolean isStale() {
            return cursor.job == null || !cursor.job.id().equals(job.id());
        }
    }

    /** How far a line has come. All its partitions share that. */
    static final class LineCursor {
        private final Line line;
        private @Nullable Job job;
        private int tasksTaken;

        /** Null once the line has had a turn, which lets in its cohort's next. */
        private @Nullable CohortCursor following;

        private LineCursor(Line line, CohortCursor following) {
            this.line = line;
            this.job = line.head();
            this.following = following;
        }
    }

    private static final class CohortCursor {
        final Cohort cohort;
        final Iterator<Line> lines;
        int opened;

        CohortCursor(Cohort cohort) {
            this.cohort = cohort;
            this.lines = cohort.lines();
        }
    }

    /** Priority stops falling at 1, so nice settles ties. */
    private static final Comparator<Turn> ORDER = Comparator.comparing(
                    (Turn turn) -> turn.demand().placement().reservation() != null)
            .thenComparingInt(Turn::tier)
            .thenComparingLong(Turn::priority)
            .reversed()
            .thenComparingInt(turn -> turn.job.request().queueing().nice())
            .thenComparing(Turn::job, Line.OLDEST_FIRST)
            .thenComparingInt(Turn::choice);

    private final Site site;
    private final Priorities priorities;
    private final List<CohortCursor> cohorts = new ArrayList<>();
    private final PriorityQueue<Turn> offered = new PriorityQueue<>(ORDER);

    Turns(Site site, Priorities priorities, Collection<Cohort> waiting) {
        this.site = site;
        this.priorities = priorities;
        waiting.forEach(cohort -> cohorts.add(new CohortCursor(cohort)));
        cohorts.forEach(this::openNextLine);
    }

    /** Null after the last. Its line gets no other turn in that partition, unless the job is then said to be served. */
    @Nullable
    Turn next() {
        Turn turn = offered.poll();
        while (turn != null && turn.isStale()) {
            offer(turn.cursor, turn.choice);
            turn = offered.poll();
        }
        if (turn != null && turn.cursor.following != null) {
            openNextLine(turn.cursor.following);
            turn.cursor.following = null;
        }
        return turn;
    }

    /** So many of the job's tasks need no other turn, in any partition. */
    void served(Turn turn, int tasks) {
        LineCursor cursor = turn.cursor;
        cursor.tasksTaken += tasks;
        if (cursor.tasksTaken == turn.job.count()) {
            cursor.job = cursor.line.after(turn.job);
            cursor.tasksTaken = 0;
        }
        offer(cursor, turn.choice);
    }

    /** How many are ranked and have yet to be taken. Zero only if none is left. */
    int ranked() {
        return offered.size();
    }

    Stream<Line> linesAwaitingATurn() {
        return offered.stream().map(Turn::line);
    }

    Stream<Cohort> cohortsWithUnrankedLines() {
        return cohorts.stream().filter(cursor -> cursor.lines.hasNext()).map(cursor -> cursor.cohort);
    }

    private void openNextLine(CohortCursor cohort) {
        if (cohort.lines.hasNext() && cohort.opened < DEPTH) {
            cohort.opened++;
            var cursor = new LineCursor(cohort.lines.next(), cohort);
            for (int choice = 0; choice < cursor.line.head().demands().size(); choice++) {
                offer(cursor, choice);
            }
        }
    }

    private void offer(LineCursor cursor, int choice) {
        if (cursor.job != null) {
            Demand demand = cursor.job.demands().get(choice);
            int tier = site.partition(demand.partition()).map(Partition::tier).orElse(0);
            offered.add(new Turn(cursor, cursor.job, choice, tier, priorities.of(cursor.job, demand)));
        }
    }
}

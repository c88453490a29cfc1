package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Reason;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Upkeep;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the waiting jobs, in order of reservation, tier, priority and age.
 *
 * <p>The first job that must wait in a partition claims the cores, memory and GPUs on which it can start soonest. A
 * later job starts only if it will be gone by then, or keeps off the claim. Where running jobs have no time limit,
 * "by then" is unknown, so the claim is on what is free now and nothing may borrow it.
 */
final class Scheduler {
    /** Keeps a turn of the engine short. The next pass follows at once. */
    private static final int MOST_STARTS = 64;

    /** How far down the queue backfill looks, counted in kinds of job that had to wait. */
    static final int DEPTH = 500;

    /** How far a line has come in this pass. All its partitions share that. */
    private static final class Cursor {
        final Line line;
        final Iterator<Job> rest;

        @Nullable
        Job job;

        int tasksTaken;

        Cursor(Line line) {
            this.line = line;
            this.rest = line.jobs().iterator();
            this.job = rest.next();
        }

        void advance() {
            if (++tasksTaken == requireNonNull(job).count()) {
                job = rest.hasNext() ? rest.next() : null;
                tasksTaken = 0;
            }
        }
    }

    /** A line's next job in one of its partitions. {@code choice} is that partition's place among the job's. */
    private record Turn(Cursor cursor, Job job, int choice, int tier, long priority) {
        Demand demand() {
            return job.demands().get(choice);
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
    private final Upkeep upkeep;
    private final Priorities priorities;
    private final Instant now;
    private final Floor floor = new Floor();
    private final Locality locality = new Locality();
    private final Caps caps;
    private final CapClaims capClaims;
    private final Preemption preemption;
    private final Map<String, List<Node>> partitionNodes = new HashMap<>();
    private final Map<JobId, Integer> runningTasks = new HashMap<>();
    private final Map<String, JobId> firstInLine = new HashMap<>();
    private final PriorityQueue<Turn> turns = new PriorityQueue<>(ORDER);
    private final List<Plan.Start> starts = new ArrayList<>();
    private final Map<JobId, Reason> jobReasons = new HashMap<>();
    private final Map<Line, Reason> lineReasons = new HashMap<>();

    /** A job has started after waiting in another of its partitions, so others may have waited behind it for nothing. */
    private boolean staleReasons;

    private int depth;
    private long effort;

    private Scheduler(Site site, Upkeep upkeep, Priorities priorities, Instant now) {
        this.site = site;
        this.upkeep = upkeep;
        this.priorities = priorities;
        this.now = now;
        this.caps = new Caps(site);
        this.capClaims = new CapClaims(site);
        this.preemption = new Preemption(site, floor, now);
    }

    static Plan plan(Site site, Upkeep upkeep, Priorities priorities, Queue queue, Instant now) {
        var pass = new Scheduler(site, upkeep, priorities, now);
        queue.holding().forEach(job -> pass.seat(job, job.demand(), Tenant.of(job, now)));
        for (Line line : queue.lines()) {
            var cursor = new Cursor(line);
            for (int choice = 0; choice < line.key().demands().size(); choice++) {
                pass.offerTurn(cursor, choice);
            }
        }
        return pass.run();
    }

    private Plan run() {
        JobId last = null;
        while (!turns.isEmpty() && starts.size() < MOST_STARTS && depth < DEPTH) {
            Turn turn = turns.remove();
            boolean overtaken = turn.cursor.job == null || !turn.cursor.job.id().equals(turn.job.id());
            if (overtaken || take(turn)) {
                offerTurn(turn.cursor, turn.choice);
            } else {
                last = turn.job.id();
            }
        }
        if (depth >= DEPTH && last != null) {
            var behind = new Reason.Behind(last);
            turns.forEach(turn -> lineReasons.putIfAbsent(turn.cursor.line, behind));
        }

        return new Plan(
                starts,
                preemption.victims(),
                jobReasons,
                lineReasons,
                staleReasons || starts.size() == MOST_STARTS,
                effort + turns.size());
    }

    private void offerTurn(Cursor cursor, int choice) {
        if (cursor.job != null) {
            Demand demand = cursor.job.demands().get(choice);
            int tier = site.partition(demand.partition()).map(Partition::tier).orElse(0);
            turns.add(new Turn(cursor, cursor.job, choice, tier, priorities.of(cursor.job, demand)));
        }
    }

    /** Returns whether the job has been dealt with, so that the next in its line gets a turn. */
    private boolean take(Turn turn) {
        Job job = turn.job;
        Optional<Reason> barred = barred(job, turn.demand());
        if (barred.isPresent()) {
            return waits(turn, barred.get());
        }
        Candidates candidates = candidates(job, turn.demand());
        Demand demand = candidates.demand();
        List<Vacancy> room = roomNow(demand, candidates.nodes());
        Optional<Allocation> allocation = Placer.placeNearby(demand, room, locality);
        if (allocation.isEmpty()) {
            return findRoom(turn, candidates);
        }
        Function<Allocation, Optional<Reason.Capped>> capped =
                some -> caps.brokenBy(job.origin().user(), demand, some);
        Optional<Reason.Capped> cap = capped.apply(allocation.get());
        if (cap.isPresent()) {
            // Other nodes, fewer of them, or shards of another GPU may come with less of what is limited.
            Demand fewest = Placer.onFewestNodes(demand);
            allocation = Stream.of(
                            Placer.placeNearby(fewest, room, locality),
                            Placer.place(fewest, room),
                            Placer.place(
                                    fewest,
                                    caps.alreadyCounted(
                                            room, cap.get(), job.origin().user())))
                    .flatMap(Optional::stream)
                    .filter(other -> capped.apply(other).isEmpty())
                    .findFirst();
            if (allocation.isEmpty()) {
                return waits(turn, cap.get());
            }
        }
        Instant until = demand.timeLimit().after(now);
        Optional<JobId> delayed = capClaims.delayedBy(job, demand, allocation.get(), until);
        if (delayed.isPresent()) {
            return waits(turn, new Reason.Behind(delayed.get()));
        }
        staleReasons |= jobReasons.containsKey(job.id());
        starts.add(new Plan.Start(job.id(), demand, allocation.get()));
        seat(job, demand, new Tenant(job.id(), "", allocation.get(), now, until, false));
        turn.cursor.advance();
        return true;
    }

    private boolean findRoom(Turn turn, Candidates candidates) {
        Job job = turn.job;
        Demand demand = candidates.demand();
        List<Node> nodes = candidates.nodes();
        Optional<Reason> tooFew = candidates.whyTooFew();
        if (tooFew.isPresent()) {
            return waits(turn, tooFew.get());
        }
        List<Vacancy> free = nodes.stream().map(floor::free).toList();
        Reason reason = floor.claimant(nodes)
                .filter(other ->
                        !other.equals(job.id()) && Placer.place(demand, free).isPresent())
                .<Reason>map(Reason.Behind::new)
                .orElseGet(() -> Shortages.of(demand, free));
        if (fitsALaterPartition(turn)) {
            return waits(turn, reason);
        }
        Optional<Allocation> promised = preemption.makeRoom(
                job.id(),
                demand,
                site.partition(demand.partition()).orElseThrow(),
                nodes,
                room -> caps.brokenBy(job.origin().user(), demand, room).isEmpty());
        if (promised.isPresent()) {
            jobReasons.putIfAbsent(job.id(), reason);
            count(job, demand, promised.get());
            turn.cursor.advance();
            depth++;
            return true;
        }
        JobId first = firstInLine.putIfAbsent(
                demand.partition() + " " + demand.placement().reservation(), job.id());
        if (first != null) {
            return waits(turn, new Reason.Behind(first));
        }
        if (!turns.isEmpty()) {
            claim(job, demand, nodes);
        }
        return waits(turn, reason);
    }

    private Optional<Reason> barred(Job job, Demand demand) {
        Optional<Partition> partition = site.partition(demand.partition());
        if (partition.isEmpty() || site.policy().qos(demand.qos()).isEmpty()) {
            return Optional.of(new Reason.NoLongerFits());
        }
        if (!partition.get().up()) {
            return Optional.of(new Reason.PartitionDown(demand.partition()));
        }
        int throttle = job.array() == null ? 0 : job.array().throttle();
        if (throttle > 0 && runningTasks.getOrDefault(job.family(), 0) >= throttle) {
            return Optional.of(new Reason.Throttled(throttle));
        }
        String name = demand.placement().reservation();
        if (name != null) {
            Optional<Reservation> reservation = upkeep.reservation(name).filter(own -> now.isBefore(own.end()));
            if (reservation.isEmpty() || !reservation.get().isActive(now)) {
                return Optional.of(
                        reservation.isEmpty()
                                ? new Reason.ReservationGone(name)
                                : new Reason.AwaitsReservation(
                                        name, reservation.get().start()));
            }
        }
        return caps.brokenBy(job.origin().user(), demand).map(cap -> cap);
    }

    private Candidates candidates(Job job, Demand demand) {
        List<Node> nodes = partitionNodes.computeIfAbsent(
                demand.partition(), name -> site.nodesOf(site.partition(name).orElseThrow()));
        effort += nodes.size();
        return Candidates.of(job, demand, nodes, upkeep, now);
    }

    private List<Vacancy> roomNow(Demand demand, List<Node> nodes) {
        Instant until = demand.timeLimit().after(now);
        return nodes.stream()
                .map(node -> floor.unclaimed(floor.free(node), until))
                .toList();
    }

    /** Nothing is claimed, and nobody preempted, for a job that can start elsewhere. */
    private boolean fitsALaterPartition(Turn turn) {
        return turn.job.demands().stream()
                .skip(turn.choice + 1L)
                .filter(demand -> barred(turn.job, demand).isEmpty())
                .map(demand -> candidates(turn.job, demand))
                .anyMatch(other -> Placer.place(other.demand(), roomNow(other.demand(), other.nodes()))
                        .isPresent());
    }

    private void claim(Job job, Demand demand, List<Node> nodes) {
        List<Tenant> tenants = floor.tenants(nodes).stream()
                .sorted(Comparator.comparing(Tenant::until).thenComparing(Tenant::job))
                .toList();
        Opening.first(
                        demand,
                        nodes,
                        tenants,
                        (node, gone) -> floor.freeWithout(node, tenant -> gone.contains(tenant.job())))
                .map(opening -> opening.onFewestNodes(demand))
                .ifPresent(opening -> {
                    Instant soonest = opening.gone().isEmpty()
                            ? now
                            : opening.gone().getLast().until();
                    boolean known = !soonest.equals(Instant.MAX);
                    Set<String> chosen = Set.copyOf(opening.allocation().nodes());
                    List<Vacancy> then = opening.vacancies().stream()
                            .filter(vacancy -> chosen.contains(vacancy.node().name()))
                            .map(vacancy -> known
                                    ? floor.freeWithout(
                                            vacancy.node(),
                                            tenant -> !tenant.until().isAfter(soonest))
                                    : vacancy)
                            .map(vacancy -> vacancy.ordered(floor.free(vacancy.node()), !known))
                            .toList();
                    Allocation claimed = Placer.place(demand, then).orElse(opening.allocation());
                    capClaims.claim(job, demand, claimed, known ? soonest : now);
                    floor.claim(
                            job.id(),
                            known ? soonest : now,
                            claimed,
                            known
                                    ? then
                                    : then.stream()
                                            .map(vacancy -> floor.free(vacancy.node()))
                                            .toList());
                });
    }

    private void seat(Job job, Demand demand, Tenant tenant) {
        floor.add(tenant);
        capClaims.add(job.origin().user(), demand, tenant);
        count(job, demand, tenant.allocation());
    }

    private void count(Job job, Demand demand, Allocation allocation) {
        caps.add(job.origin().user(), demand, allocation);
        if (job.array() != null) {
            runningTasks.merge(job.family(), 1, Integer::sum);
        }
    }

    /** Always false, for {@link #take} to return. A job in several partitions keeps the reason from its first. */
    private boolean waits(Turn turn, Reason reason) {
        jobReasons.putIfAbsent(turn.job.id(), reason);
        lineReasons.putIfAbsent(
                turn.cursor.line, reason instanceof Reason.Shortage ? new Reason.Behind(turn.job.id()) : reason);
        depth++;
        return false;
    }
}

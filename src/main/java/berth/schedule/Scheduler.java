package berth.schedule;

import static java.util.stream.Collectors.toMap;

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
import berth.model.User;
import berth.schedule.Turns.Turn;
import berth.schedule.place.Locality;
import berth.schedule.place.Placer;
import berth.schedule.place.Vacancy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pass over the waiting jobs, in their {@link Turns}.
 *
 * <p>The first job that must wait in a partition claims the cores, memory and GPUs on which it can start soonest. A
 * later job starts only if it will be gone by then, or keeps off the claim. Where running jobs have no time limit,
 * "by then" is unknown, so the claim is on what is free now and nothing may borrow it.
 */
final class Scheduler {
    /** Keeps a turn of the engine short. The next pass follows at once. */
    private static final int MOST_STARTS = 64;

    /** Jobs that compete for the same nodes. The first of them that must wait makes a claim. */
    private record Lane(String partition, @Nullable String reservation) {}

    private final Site site;
    private final Upkeep upkeep;
    private final Turns turns;
    private final Instant now;
    private final Occupancy occupancy = new Occupancy();
    private final Locality locality = new Locality();
    private final Caps caps;
    private final CapClaims capClaims;
    private final Preemption preemption;
    private final Map<String, List<Node>> partitionNodes = new HashMap<>();
    private final Map<JobId, Integer> runningTasks = new HashMap<>();
    private final Map<Lane, JobId> firstInLine = new HashMap<>();

    private final List<Plan.Start> starts = new ArrayList<>();
    private final Map<JobId, Reason> jobReasons = new HashMap<>();
    private final Map<Line, Reason> lineReasons = new HashMap<>();
    private final Map<Cohort, JobId> lastToWait = new HashMap<>();

    /** A job has started after waiting in another of its partitions, so others may have waited behind it for nothing. */
    private boolean staleReasons;

    /** The turns so far in which room was looked for in vain. */
    private int depth;

    private long effort;

    private Scheduler(Site site, Upkeep upkeep, Turns turns, Instant now) {
        this.site = site;
        this.upkeep = upkeep;
        this.turns = turns;
        this.now = now;
        this.caps = new Caps(site);
        this.capClaims = new CapClaims(site);
        this.preemption = new Preemption(site, occupancy, now);
    }

    static Plan plan(Site site, Upkeep upkeep, Priorities priorities, Queue queue, Instant now) {
        var pass = new Scheduler(site, upkeep, new Turns(site, priorities, queue.cohorts()), now);
        queue.holding().forEach(job -> pass.addTenant(job, job.demand(), Tenant.of(job, now)));
        return pass.run();
    }

    private Plan run() {
        Turn last = null;
        while (starts.size() < MOST_STARTS && depth < Turns.DEPTH) {
            Turn turn = turns.next();
            if (turn == null) {
                break;
            }
            take(turn);
            last = turn;
        }
        boolean startsRanOut = starts.size() == MOST_STARTS;
        return new Plan(
                starts,
                preemption.victims(),
                jobReasons,
                lineReasons,
                last == null || startsRanOut
                        ? Map.of()
                        : explainTheUnreached(last.job().id()),
                staleReasons || startsRanOut,
                effort + turns.ranked());
    }

    /** They are behind the last of their cohort that had to wait, or else behind the job at which the pass stopped. */
    private Map<Cohort, Reason> explainTheUnreached(JobId last) {
        turns.linesAwaitingATurn().forEach(line -> lineReasons.putIfAbsent(line, new Reason.Behind(last)));
        return turns.cohortsWithUnrankedLines()
                .collect(toMap(cohort -> cohort, cohort -> new Reason.Behind(lastToWait.getOrDefault(cohort, last))));
    }

    private void take(Turn turn) {
        Job job = turn.job();
        Optional<Reason> barred = barred(job, turn.demand());
        if (barred.isPresent()) {
            // This adds no depth, or a user at their limit could hide everyone else's jobs.
            effort++;
            explain(turn, barred.get());
            return;
        }
        Candidates candidates = candidates(job, turn.demand());
        Demand demand = candidates.demand();
        List<Vacancy> room = roomNow(demand, candidates.nodes());
        Optional<Allocation> allocation = Placer.placeNearby(demand, room, locality);
        if (allocation.isPresent()) {
            startWithinLimits(turn, demand, allocation.get(), room);
        } else {
            findRoom(turn, candidates);
        }
    }

    private void startWithinLimits(Turn turn, Demand demand, Allocation best, List<Vacancy> room) {
        Job job = turn.job();
        Optional<Reason.Capped> cap = caps.brokenBy(job.origin().user(), demand, best);
        Optional<Allocation> allocation = cap.isEmpty()
                ? Optional.of(best)
                : placeUnder(cap.get(), job.origin().user(), demand, room);
        if (allocation.isEmpty()) {
            waits(turn, cap.orElseThrow());
            return;
        }
        Instant until = demand.timeLimit().after(now);
        Optional<JobId> delayed = capClaims.delayedBy(job, demand, allocation.get(), until);
        if (delayed.isPresent()) {
            waits(turn, new Reason.Behind(delayed.get()));
            return;
        }
        staleReasons |= jobReasons.containsKey(job.id());
        starts.add(new Plan.Start(job.id(), demand, allocation.get()));
        // It is given no partition, so that the pass which starts it cannot preempt it too.
        addTenant(job, demand, new Tenant(job.id(), "", allocation.get(), now, until, false));
        turns.served(turn, 1);
    }

    /** Other nodes, fewer of them, or shards of another GPU may come with less of what is limited. */
    private Optional<Allocation> placeUnder(Reason.Capped cap, User user, Demand demand, List<Vacancy> room) {
        Demand fewest = Placer.onFewestNodes(demand);
        return Stream.of(
                        Placer.placeNearby(fewest, room, locality),
                        Placer.place(fewest, room),
                        Placer.place(fewest, caps.alreadyCounted(room, cap, user)))
                .flatMap(Optional::stream)
                .filter(other -> caps.brokenBy(user, demand, other).isEmpty())
                .findFirst();
    }

    /** For a job that cannot start now: preempts others for it, or if it is the first in line claims room. */
    private void findRoom(Turn turn, Candidates candidates) {
        Job job = turn.job();
        Demand demand = candidates.demand();
        List<Node> nodes = candidates.nodes();
        // Taken now, before the job makes a claim of its own.
        Optional<JobId> claimant = occupancy.claimant(nodes);
        Optional<Reason> tooFew = candidates.whyTooFew();
        if (tooFew.isPresent() || fitsALaterPartition(turn)) {
            waits(turn, tooFew.orElseGet(() -> whyNoRoom(job, demand, nodes, claimant)));
            return;
        }

        Optional<Allocation> promised = preemption.makeRoom(
                job.id(),
                demand,
                site.partition(demand.partition()).orElseThrow(),
                nodes,
                room -> caps.brokenBy(job.origin().user(), demand, room).isEmpty());
        if (promised.isPresent()) {
            jobReasons.putIfAbsent(job.id(), whyNoRoom(job, demand, nodes, claimant));
            lastToWait.put(turn.line().cohort(), job.id());
            countTowardsLimits(job, demand, promised.get());
            turns.served(turn, 1);
            depth++;
            return;
        }
        JobId first = firstInLine.putIfAbsent(
                new Lane(demand.partition(), demand.placement().reservation()), job.id());
        waits(turn, first == null ? whyNoRoom(job, demand, nodes, claimant) : new Reason.Behind(first));
        if (first == null && turns.ranked() > 0) {
            claim(job, demand, nodes);
        }
    }

    private Reason whyNoRoom(Job job, Demand demand, List<Node> nodes, Optional<JobId> claimant) {
        List<Vacancy> free = nodes.stream().map(occupancy::free).toList();
        return claimant.filter(other -> !other.equals(job.id()) && Placer.fits(demand, free))
                .<Reason>map(Reason.Behind::new)
                .orElseGet(() -> Shortages.of(demand, free));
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
                .map(node -> occupancy.unclaimed(occupancy.free(node), until))
                .toList();
    }

    /** Nothing is claimed, and nobody preempted, for a job that can start elsewhere. */
    private boolean fitsALaterPartition(Turn turn) {
        return turn.job().demands().stream()
                .skip(turn.choice() + 1L)
                .filter(demand -> barred(turn.job(), demand).isEmpty())
                .map(demand -> candidates(turn.job(), demand))
                .anyMatch(other -> Placer.fits(other.demand(), roomNow(other.demand(), other.nodes())));
    }

    private void claim(Job job, Demand demand, List<Node> nodes) {
        List<Tenant> tenants = occupancy.tenants(nodes).stream()
                .sorted(Comparator.comparing(Tenant::until).thenComparing(Tenant::job))
                .toList();
        Opening.first(
                        demand,
                        nodes,
                        tenants,
                        (node, gone) -> occupancy.freeWithout(node, tenant -> gone.contains(tenant.job())))
                .ifPresent(opening -> claim(job, demand, opening.onFewestNodes(demand)));
    }

    /** If its start is known, it claims what is free now last, for others to use. If not, it claims that first. */
    private void claim(Job job, Demand demand, Opening opening) {
        Instant soonest =
                opening.gone().isEmpty() ? now : opening.gone().getLast().until();
        boolean known = !soonest.equals(Instant.MAX);
        Set<String> chosen = Set.copyOf(opening.allocation().nodes());
        List<Vacancy> then = opening.vacancies().stream()
                .filter(vacancy -> chosen.contains(vacancy.node().name()))
                .map(vacancy -> known
                        ? occupancy.freeWithout(
                                vacancy.node(), tenant -> !tenant.until().isAfter(soonest))
                        : vacancy)
                .map(vacancy -> vacancy.ordered(occupancy.free(vacancy.node()), !known))
                .toList();
        Allocation claimed = Placer.place(demand, then).orElse(opening.allocation());
        Instant from = known ? soonest : now;
        capClaims.claim(job, demand, claimed, from);
        occupancy.claim(
                job.id(),
                from,
                claimed,
                known
                        ? then
                        : then.stream()
                                .map(vacancy -> occupancy.free(vacancy.node()))
                                .toList());
    }

    private void addTenant(Job job, Demand demand, Tenant tenant) {
        occupancy.add(tenant);
        capClaims.add(job.origin().user(), demand, tenant);
        countTowardsLimits(job, demand, tenant.allocation());
    }

    private void countTowardsLimits(Job job, Demand demand, Allocation allocation) {
        caps.add(job.origin().user(), demand, allocation);
        if (job.array() != null) {
            runningTasks.merge(job.family(), 1, Integer::sum);
        }
    }

    private void waits(Turn turn, Reason reason) {
        explain(turn, reason);
        depth++;
    }

    /** A job in several partitions keeps the reason from its first. */
    private void explain(Turn turn, Reason reason) {
        JobId job = turn.job().id();
        jobReasons.putIfAbsent(job, reason);
        lineReasons.putIfAbsent(turn.line(), reason instanceof Reason.Shortage ? new Reason.Behind(job) : reason);
        lastToWait.put(turn.line().cohort(), job);
    }
}

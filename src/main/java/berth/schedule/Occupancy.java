package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Allocation;
import berth.model.JobId;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Share;
import berth.schedule.place.Vacancy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Who is on each node during one pass of the scheduler, and what is kept there for jobs that wait. */
final class Occupancy {
    /**
     * A share that a waiting job will take at a time. Jobs that will be gone by then may use it meanwhile.
     *
     * @param spare the memory that will be left beside it
     */
    private record Claim(JobId job, Instant from, Share share, Memory spare) {}

    private record Stay(Tenant tenant, Share share) {}

    private static final class Room {
        final List<Stay> stays = new ArrayList<>();
        final List<Claim> claims = new ArrayList<>();

        @Nullable
        Vacancy vacancy;
    }

    private final Map<String, Room> rooms = new HashMap<>();

    void add(Tenant tenant) {
        for (Share share : tenant.allocation().shares()) {
            Room room = room(share.node());
            room.stays.add(new Stay(tenant, share));
            room.vacancy = null;
            room.claims.replaceAll(claim -> tenant.until().isAfter(claim.from)
                    ? new Claim(claim.job, claim.from, claim.share, claim.spare.minus(share.memory()))
                    : claim);
        }
    }

    /** The vacancies are those that the allocation was taken from. */
    void claim(JobId job, Instant from, Allocation allocation, List<Vacancy> vacancies) {
        var memory = new HashMap<String, Memory>();
        vacancies.forEach(vacancy -> memory.put(vacancy.node().name(), vacancy.memory()));
        for (Share share : allocation.shares()) {
            room(share.node())
                    .claims
                    .add(new Claim(
                            job,
                            from,
                            share,
                            requireNonNull(memory.get(share.node())).minus(share.memory())));
        }
    }

    Vacancy free(Node node) {
        Room room = room(node.name());
        if (room.vacancy == null) {
            room.vacancy = freeWithout(node, _ -> false);
        }
        return room.vacancy;
    }

    Vacancy freeWithout(Node node, Predicate<Tenant> gone) {
        var held = new ArrayList<Share>();
        for (Stay stay : room(node.name()).stays) {
            if (!gone.test(stay.tenant)) {
                held.add(stay.share);
            }
        }
        return Vacancy.idle(node).minus(held);
    }

    /** The part of a vacancy that a job may hold until then without delaying a claim. */
    Vacancy unclaimed(Vacancy vacancy, Instant until) {
        Vacancy rest = vacancy;
        for (Claim claim : room(vacancy.node().name()).claims) {
            if (until.isAfter(claim.from)) {
                rest = rest.minus(List.of(claim.share))
                        .withMemory(rest.memory().exceeds(claim.spare) ? claim.spare : rest.memory());
            }
        }
        return rest;
    }

    Optional<JobId> claimant(List<Node> nodes) {
        return nodes.stream()
                .flatMap(node -> room(node.name()).claims.stream())
                .map(Claim::job)
                .findFirst();
    }

    List<Tenant> tenants(List<Node> nodes) {
        var tenants = new LinkedHashMap<JobId, Tenant>();
        nodes.forEach(
                node -> room(node.name()).stays.forEach(stay -> tenants.putIfAbsent(stay.tenant.job(), stay.tenant)));
        return List.copyOf(tenants.values());
    }

    private Room room(String node) {
        return rooms.computeIfAbsent(node, _ -> new Room());
    }
}

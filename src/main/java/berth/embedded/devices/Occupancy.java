package berth.embedded.devices;

import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.device.Computing;
import berth.device.Reading;
import berth.embedded.Setting;
import berth.engine.Survey;
import berth.model.JobId;
import berth.model.Text;
import berth.os.proc.ProcessInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Credits the processes on one device to jobs, and finds the outsiders among them. A process that cannot be seen, as
 * in a container where the driver gives the host's ids, is credited to the job that held the device when it appeared.
 * Ids from a driver are only ever shown, never signalled.
 */
final class Occupancy {
    /** {@code outsider} says why no job should get the device, or is null. */
    record Finding(
            List<Survey.Occupant> occupants, @Nullable String outsider) {}

    /** @param fromHere whether this service started it, or the job that it names */
    private record Sighting(
            ProcessInfo process, boolean fromHere, @Nullable JobId job) {}

    /** What is known of one process, for as long as the driver lists it. */
    private static final class Tenancy {
        @Nullable
        ProcessInfo process;

        Holdings.@Nullable Owner owner;

        @Nullable
        Instant ownerFoundGone;

        Instant nextLook = Instant.MAX;
    }

    private static final Duration TIME_TO_LOOK = Duration.ofSeconds(2);

    /** Programs rename themselves. */
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(20);

    private static final ExecutorService LOOKERS = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("occupancy-", 0).daemon().factory());

    private final Setting setting;
    private final Holdings holdings;
    private Map<Long, Tenancy> tenancies = Map.of();

    Occupancy(Setting setting, Holdings holdings) {
        this.setting = setting;
        this.holdings = holdings;
    }

    Finding find(Card card, Reading reading, Instant now) {
        var listed = new HashMap<Long, Tenancy>();
        var occupants = new ArrayList<Survey.Occupant>();
        var outsiders = new ArrayList<String>();
        for (Reading.Client client : reading.clients()) {
            Tenancy known = tenancies.get(client.pid());
            Tenancy tenancy = known == null ? arrival(card, client.pid(), now) : update(known, now);
            listed.put(client.pid(), tenancy);
            ProcessInfo process = tenancy.process;
            Holdings.Owner owner = tenancy.owner;
            boolean computing = Computing.is(client, process == null ? null : process.name());
            occupants.add(new Survey.Occupant(
                    client,
                    process == null ? null : process.command(),
                    process == null ? null : process.user(),
                    owner == null ? null : owner.label(),
                    computing));
            if (computing && !isEntitled(owner, card) && (process == null || process.exists())) {
                outsiders.add(describe(client.pid(), process, owner));
            }
        }
        // A reading that failed says nothing of who has left.
        if (reading.clientsKnown()) {
            tenancies = listed;
        }
        if (Computing.showsInMemory(card, reading)
                && holdings.likelyUser(card.id(), now).isEmpty()) {
            outsiders.add("a process that the driver does not name");
        }
        return new Finding(occupants, outsiders.isEmpty() ? null : reason(outsiders));
    }

    /** An owner that has ended is on its way out, and must not delay the next job. */
    private boolean isEntitled(Holdings.@Nullable Owner owner, Card card) {
        return owner != null
                && (holdings.holds(owner.id(), card.id())
                        || holdings.running(owner.id()).isEmpty());
    }

    private Tenancy arrival(Card card, long pid, Instant now) {
        var tenancy = new Tenancy();
        Optional<Sighting> sighting = guarded(() -> sight(card, pid));
        tenancy.process = sighting.map(Sighting::process).orElse(null);
        tenancy.nextLook = now.plus(LOOK_AGAIN);
        Optional<Holdings.Owner> likely = holdings.likelyUser(card.id(), now);
        tenancy.owner = (sighting.isEmpty() ? likely : ownerOf(sighting.get(), likely)).orElse(null);
        return tenancy;
    }

    private Optional<Holdings.Owner> ownerOf(Sighting sighting, Optional<Holdings.Owner> likely) {
        JobId named = sighting.job;
        return named == null
                ? likely.filter(_ -> sighting.fromHere)
                : holdings.running(named)
                        .or(() -> likely.filter(owner -> owner.id().equals(named)));
    }

    private Tenancy update(Tenancy tenancy, Instant now) {
        ProcessInfo process = tenancy.process;
        if (process != null && now.isAfter(tenancy.nextLook)) {
            Optional<ProcessInfo> again = guarded(() -> ProcessInfo.of(process.pid()));
            tenancy.process = again.orElse(process);
            tenancy.nextLook = again.isPresent() ? now.plus(LOOK_AGAIN) : Instant.MAX;
        }
        if (tenancy.owner != null && holdings.running(tenancy.owner.id()).isEmpty()) {
            tenancy.ownerFoundGone = requireNonNullElse(tenancy.ownerFoundGone, now);
            if (now.isAfter(tenancy.ownerFoundGone.plus(Holdings.AFTERGLOW))) {
                tenancy.owner = null;
            }
        }
        return tenancy;
    }

    /** A process may have cleared its variables, so its ancestors are asked too. */
    private Optional<Sighting> sight(Card card, long pid) {
        return ProcessInfo.of(pid).flatMap(process -> {
            for (long each : process.lineage()) {
                if (ProcessInfo.variable(each, "BERTH_SOCKET").equals(Optional.of(setting.socket()))) {
                    // A shepherd has the service's variables, and adopts the processes that have lost their parent.
                    JobId job = ProcessInfo.variable(each, "SLURM_JOB_ID")
                            .flatMap(JobId::parse)
                            .orElse(null);
                    return Optional.of(new Sighting(process, true, job));
                }
            }
            return process.isNamesake(card.files())
                    ? Optional.empty()
                    : Optional.of(new Sighting(process, false, null));
        });
    }

    /** A process that is stuck in its driver counts as unseen, and is not looked at again. */
    private static <T> Optional<T> guarded(Supplier<Optional<T>> look) {
        return CompletableFuture.supplyAsync(look, LOOKERS)
                .completeOnTimeout(Optional.empty(), TIME_TO_LOOK.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static String describe(long pid, @Nullable ProcessInfo process, Holdings.@Nullable Owner owner) {
        String which = process == null
                ? "process " + pid + " (not visible from here)"
                : "%s (process %d, user %s)".formatted(Text.printable(process.name()), pid, process.user());
        return owner == null ? which : which + " of job " + owner.label() + ", which was not given it";
    }

    private static String reason(List<String> outsiders) {
        return "in use by " + outsiders.getFirst()
                + (outsiders.size() > 1 ? " and " + (outsiders.size() - 1) + " more" : "");
    }
}

package berth.schedule;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.Breach;
import berth.model.Demand;
import berth.model.Indices;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Policy;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Text;
import berth.model.Upkeep;
import berth.model.User;
import berth.schedule.place.Placer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A request that the site can meet, with the site's defaults filled in.
 *
 * @param demands one for each partition that could run it, the highest tier first
 * @param least what the first of them would get of an idle site, on the fewest nodes
 * @param notes what was filled in or left out that the user would not guess
 */
public record Admission(List<Demand> demands, Allocation least, List<String> notes) {
    public Admission {
        demands = List.copyOf(demands);
        notes = List.copyOf(notes);
    }

    /** Throws a {@link Refusal} if the job could not start even on an idle site. */
    public static Admission of(Request request, User user, Site site, Upkeep upkeep) {
        try {
            return admit(request, user, site, upkeep);
        } catch (ArithmeticException overflow) {
            throw new Refusal(Refusal.Kind.MEMORY, Misfit.UNCOUNTABLE);
        }
    }

    /** With the partition's defaults filled in, whether or not it fits there. Throws a {@link Refusal} for its time. */
    public static Demand demand(Request request, Access access, Partition partition, Site site) {
        return Defaults.fill(request, access, partition, site, _ -> {});
    }

    /** Whether an admitted job could start if every other had ended, with no drained node or faulty device back. */
    public static boolean fitsWhatIsInService(Demand demand, Site site, Upkeep upkeep) {
        Set<String> out = upkeep.lastingOutages().stream().map(Outage::device).collect(Collectors.toSet());
        List<Node> nodes = site.partition(demand.partition()).map(site::nodesOf).orElse(List.of()).stream()
                .filter(node -> demand.placement().allows(node)
                        && upkeep.drain(node.name()).isEmpty())
                .map(node -> node.without(out))
                .toList();
        return leastOf(demand, nodes).isPresent();
    }

    private static Optional<Allocation> leastOf(Demand demand, List<Node> nodes) {
        return Placer.placeWhenIdle(Placer.onFewestNodes(demand), nodes).or(() -> Placer.placeWhenIdle(demand, nodes));
    }

    private static Admission admit(Request request, User user, Site site, Upkeep upkeep) {
        Access access = Access.of(request.queueing(), user, site.policy());
        Optional<Reservation> reservation = Optional.ofNullable(
                        request.placement().reservation())
                .map(name -> access.reservation(name, user, upkeep));
        List<Partition> partitions = partitions(request, reservation, site);
        checkNames(request, site);
        checkArray(request, access, site.policy());
        var demands = new ArrayList<Demand>();
        var fits = new ArrayList<Allocation>();
        var notes = new ArrayList<String>();
        var refusals = new ArrayList<Refusal>();
        for (Partition partition : partitions) {
            try {
                access.check(partition);
                Demand demand = Defaults.fill(request, access, partition, site, notes::add);
                fits.add(fit(demand, request, user, partition, reservation, site));
                demands.add(demand);
            } catch (Refusal refusal) {
                refusals.add(refusal);
                notes.add(
                        "the job can never run in partition " + partition.name() + ", so it waits only in the others");
            }
        }
        if (demands.isEmpty()) {
            throw refusals.getFirst();
        }
        return new Admission(demands, fits.getFirst(), notes.stream().distinct().toList());
    }

    private static List<Partition> partitions(Request request, Optional<Reservation> reservation, Site site) {
        if (request.partitions().isEmpty()) {
            return List.of(reservation
                    .map(Reservation::partition)
                    .flatMap(site::partition)
                    .orElseGet(site::defaultPartition));
        }
        return request.partitions().stream()
                .distinct()
                .map(name -> site.partition(name)
                        .orElseThrow(() -> new Refusal(
                                Refusal.Kind.PARTITION,
                                "there is no partition \"%s\" here; leave --partition out, or choose from: %s"
                                        .formatted(
                                                Text.printable(name),
                                                site.partitions().stream()
                                                        .map(Partition::name)
                                                        .collect(joining(", "))))))
                .sorted(Comparator.comparingInt(Partition::tier).reversed())
                .toList();
    }

    private static void checkNames(Request request, Site site) {
        Placement placement = request.placement();
        if (!placement.required().isEmpty() || !placement.excluded().isEmpty()) {
            Set<String> known = site.nodes().stream().map(Node::name).collect(Collectors.toSet());
            Stream.concat(placement.required().stream(), placement.excluded().stream())
                    .filter(name -> !known.contains(name))
                    .findFirst()
                    .ifPresent(name -> {
                        throw new Refusal(
                                Refusal.Kind.NODE_NAME,
                                "there is no node \"" + Text.printable(name) + "\" here; `sinfo -N` lists them");
                    });
        }
        if (placement.constraint() != null) {
            placement.constraint().features().stream()
                    .filter(name -> site.nodes().stream().noneMatch(node -> node.has(name)))
                    .findFirst()
                    .ifPresent(name -> {
                        List<String> known = site.nodes().stream()
                                .flatMap(node -> node.allFeatures().stream())
                                .distinct()
                                .sorted()
                                .toList();
                        throw new Refusal(
                                Refusal.Kind.FEATURE,
                                "no node has the feature \"" + Text.printable(name) + "\"; "
                                        + (known.isEmpty()
                                                ? "there are none here, so leave --constraint out"
                                                : "choose from: " + String.join(", ", known))
                                        + inOtherCase(name, site)
                                                .map("\nfeatures are told apart by case; did you mean %s?"::formatted)
                                                .orElse(""));
                    });
        }
        if (request.resources().shards() != null
                && site.nodes().stream()
                        .allMatch(node ->
                                node.shardsPerGpu() == 0 || node.devices().isEmpty())) {
            throw new Refusal(
                    Refusal.Kind.GRES, "no GPU here is divided into shards; ask for whole ones with --gres=gpu:N");
        }
        if (request.resources().shards() != null
                && request.resources().resolved().gpusOn(1) > 0) {
            throw new Refusal(Refusal.Kind.GRES, "a job has whole GPUs or shards of one, not both");
        }
    }

    /** A feature of the site that differs from this one only by case. Those such as "vram80g" are not all listed. */
    public static Optional<String> inOtherCase(String feature, Site site) {
        return Stream.concat(
                        Stream.of(feature.toLowerCase(Locale.ROOT)),
                        site.nodes().stream().flatMap(node -> node.allFeatures().stream()))
                .filter(other ->
                        other.equalsIgnoreCase(feature) && site.nodes().stream().anyMatch(node -> node.has(other)))
                .findFirst();
    }

    private static void checkArray(Request request, Access access, Policy policy) {
        if (request.array() == null) {
            return;
        }
        Indices indices = request.array().indices();
        if (indices.last() >= policy.maxArraySize()) {
            throw new Refusal(
                    Refusal.Kind.ARRAY, "an array's indices go up to " + (policy.maxArraySize() - 1) + " here");
        }
        access.fewestSubmitted().ifPresent(quota -> {
            int most = requireNonNull(quota.limits().maxSubmitted());
            if (indices.size() > most) {
                throw new Refusal(
                        Refusal.Kind.ARRAY_SIZE,
                        new Breach.Submitted(quota),
                        "%s in the queue, and the array has %d tasks"
                                .formatted(quota.allows(Text.count(most, "job")), indices.size()));
            }
        });
    }

    private static Allocation fit(
            Demand demand,
            Request request,
            User user,
            Partition partition,
            Optional<Reservation> reservation,
            Site site) {
        List<Node> nodes = site.nodesOf(partition).stream()
                .filter(node -> demand.placement().allows(node)
                        && (reservation.isEmpty() || reservation.get().nodes().contains(node.name())))
                .toList();
        Allocation least = leastOf(demand, nodes)
                .orElseThrow(() -> new Misfit(demand, request.resources(), partition, site).refusal());
        if (partition.maxNodes() != null && least.shares().size() > partition.maxNodes()) {
            throw new Refusal(
                    Refusal.Kind.NODE_COUNT,
                    "the job needs %d nodes, and partition %s allows %d at most"
                            .formatted(least.shares().size(), partition.name(), partition.maxNodes()));
        }
        new Caps(site).checkAlone(user, demand, least);
        return least;
    }
}

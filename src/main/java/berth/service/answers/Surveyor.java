package berth.service.answers;

import berth.device.Card;
import berth.device.Health;
import berth.device.Reading;
import berth.device.Symptom;
import berth.device.Wiring;
import berth.embedded.devices.Devices;
import berth.engine.Snapshot;
import berth.engine.Survey;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Share;
import berth.slurm.JobText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts one survey together from the queue's state and the latest verdicts. */
final class Surveyor {
    private record Place(String node, String device) {}

    private final Snapshot snapshot;
    private final Map<String, Card> cards = new HashMap<>();
    private final Map<String, Devices.Verdict> verdicts = new HashMap<>();
    private final Map<Place, List<Survey.Holder>> holders;
    private final Map<Place, List<Outage>> outages;

    /** A reading counts if the scheduler would go by it, or if it was taken {@code since} it was asked for. */
    Surveyor(Devices devices, Snapshot snapshot, Instant since) {
        this.snapshot = snapshot;
        this.holders = holders(snapshot.jobs());
        this.outages = snapshot.upkeep().outages().stream()
                // The queue learns of that only when it has a job to start, so it is worked out afresh.
                .filter(outage -> outage.cause() != Outage.Cause.UNCHECKED)
                .sorted(Comparator.comparing(Outage::cause))
                .collect(Collectors.groupingBy(outage -> new Place(outage.node(), outage.device())));
        for (Card card : devices.monitor().inventory().cards()) {
            cards.put(card.id(), card);
            devices.verdict(card.id())
                    .filter(verdict -> devices.isCurrent(verdict, snapshot.taken())
                            || !verdict.taken().isBefore(since))
                    .ifPresent(verdict -> verdicts.put(card.id(), verdict));
        }
    }

    /** Of one job's devices, or with null of all. */
    Survey survey(@Nullable JobId id) {
        if (id == null) {
            var known = new HashSet<>(holders.keySet());
            known.addAll(outages.keySet());
            return survey(_ -> true, known, snapshot.site().notes());
        }
        List<Job> job =
                snapshot.jobs().stream().filter(each -> each.id().equals(id)).toList();
        Set<Place> held = holders(job).keySet();
        return survey(held::contains, held, job.isEmpty() ? List.of("job " + id + " is not running") : List.of());
    }

    /** Those of the {@code expected} devices that are not there get a note. */
    private Survey survey(Predicate<Place> wanted, Set<Place> expected, List<String> firstNotes) {
        var entries = new ArrayList<Survey.Entry>();
        var absent = new HashSet<>(expected);
        for (Node node : snapshot.site().nodes()) {
            for (Device device : node.devices()) {
                var place = new Place(node.name(), device.id());
                absent.remove(place);
                if (wanted.test(place)) {
                    cardOf(device, node).ifPresent(card -> entries.add(entry(place, card)));
                }
            }
        }
        var notes = new LinkedHashSet<>(firstNotes);
        entries.stream()
                .map(Survey.Entry::card)
                .filter(card -> !snapshot.site().simulated() && !verdicts.containsKey(card.id()))
                .forEach(card -> notes.add(card.source() + " has not answered in time, so its readings are missing"));
        absent.stream().map(this::absence).sorted().forEach(notes::add);
        Instant taken = verdicts.values().stream()
                .map(Devices.Verdict::taken)
                .max(Comparator.naturalOrder())
                .orElse(snapshot.taken());
        return new Survey(taken, snapshot.site().simulated(), entries, List.copyOf(notes));
    }

    /** Empty for a device that has gone since the snapshot. */
    private Optional<Card> cardOf(Device device, Node node) {
        return snapshot.site().simulated()
                ? Optional.of(Wiring.stated(Card.of(device, snapshot.site().modelOf(device), "simulated"), node))
                : Optional.ofNullable(cards.get(device.id()));
    }

    private Survey.Entry entry(Place place, Card card) {
        Devices.Verdict verdict = verdicts.get(card.id());
        Reading reading = verdict == null ? Reading.of(card.id(), Map.of()) : verdict.reading();
        var out = new ArrayList<>(outages.getOrDefault(place, List.of()));
        if (verdict == null && out.isEmpty() && !snapshot.site().simulated()) {
            out.add(new Outage(
                    place.node, place.device, Outage.Cause.UNCHECKED, "it is slow to answer", snapshot.taken()));
        }
        return new Survey.Entry(
                place.node,
                card,
                reading,
                holders.getOrDefault(place, List.of()),
                verdict == null ? List.of() : verdict.occupants(),
                out,
                health(card, reading, out));
    }

    /** A device that is still out for an earlier fault has not passed, even if this reading shows none. */
    private static List<Symptom> health(Card card, Reading reading, List<Outage> outages) {
        List<String> earlier = outages.stream()
                .filter(outage -> outage.cause() == Outage.Cause.FAULTY)
                .map(Outage::reason)
                .toList();
        return Health.of(card, Health.failure(card, reading).isPresent() ? reading : reading.withFaults(earlier));
    }

    private String absence(Place place) {
        List<Survey.Holder> held = holders.get(place);
        return held == null
                ? "%s is not in %s now, and stays drained if it returns; to forget that: berth device resume %1$s"
                        .formatted(place.device, place.node)
                : "%s, which job %s holds, has left %s"
                        .formatted(place.device, held.getFirst().job(), place.node);
    }

    private static Map<Place, List<Survey.Holder>> holders(List<Job> jobs) {
        var holders = new HashMap<Place, List<Survey.Holder>>();
        for (Job job : jobs) {
            for (Share share : job.allocation().orElseThrow().shares()) {
                var holder = new Survey.Holder(
                        JobText.id(job),
                        job.request().name(),
                        job.origin().user().name(),
                        share.shards());
                for (Device device : share.devices()) {
                    holders.computeIfAbsent(new Place(share.node(), device.id()), _ -> new ArrayList<>())
                            .add(holder);
                }
            }
        }
        return holders;
    }
}

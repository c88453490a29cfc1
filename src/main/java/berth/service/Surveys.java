package berth.service;

import static java.util.Objects.requireNonNullElse;

import berth.device.Card;
import berth.device.Health;
import berth.device.Monitor;
import berth.device.Reading;
import berth.device.Symptom;
import berth.embedded.Devices;
import berth.embedded.EmbeddedEngine;
import berth.engine.DeviceOrder;
import berth.engine.Snapshot;
import berth.engine.Survey;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Problem;
import berth.model.Share;
import berth.model.Site;
import berth.model.Text;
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

/** Tells of the embedded engine's devices, and drains them. */
record Surveys(EmbeddedEngine engine) {
    private static final int LONGEST_REASON = 200;

    private record Place(String node, String device) {}

    Survey take(Survey.Scope scope) {
        Instant asked = Instant.now();
        Monitor monitor = engine.devices().monitor();
        monitor.read(scope.metrics(), scope.fresh());
        Snapshot snapshot = engine.holding();
        Map<String, Card> cards = new HashMap<>();
        monitor.inventory().cards().forEach(card -> cards.put(card.id(), card));
        Map<Place, List<Survey.Holder>> holders = holders(snapshot.jobs());
        Map<Place, List<Outage>> outages = snapshot.upkeep().outages().stream()
                .sorted(Comparator.comparing(Outage::cause))
                .collect(Collectors.groupingBy(outage -> new Place(outage.node(), outage.device())));
        Set<Place> wanted = scope.job() == null
                ? null
                : holders(jobsOf(scope.job(), snapshot)).keySet();

        Predicate<Devices.Verdict> isUsable =
                verdict -> scope.fresh() ? !verdict.taken().isBefore(asked) : verdict.isCurrent(snapshot.taken());
        var entries = new ArrayList<Survey.Entry>();
        var notes = new LinkedHashSet<>(wanted == null ? snapshot.site().notes() : List.<String>of());
        var absent = new HashSet<>(wanted == null ? holders.keySet() : wanted);
        absent.addAll(wanted == null ? outages.keySet() : Set.of());
        for (Node node : snapshot.site().nodes()) {
            for (Device device : node.devices()) {
                var place = new Place(node.name(), device.id());
                absent.remove(place);
                Card card = snapshot.site().simulated() ? simulated(device) : cards.get(device.id());
                if (card == null || (wanted != null && !wanted.contains(place))) {
                    continue;
                }
                Optional<Devices.Verdict> verdict =
                        engine.devices().verdict(device.id()).filter(isUsable);
                if (verdict.isEmpty() && !snapshot.site().simulated()) {
                    notes.add(card.source() + " is slow to answer, so its readings are missing");
                }
                Reading reading = verdict.map(Devices.Verdict::reading).orElse(Reading.of(device.id(), Map.of()));
                entries.add(new Survey.Entry(
                        node.name(),
                        card,
                        reading,
                        holders.getOrDefault(place, List.of()),
                        verdict.map(Devices.Verdict::occupants).orElse(List.of()),
                        outages.getOrDefault(place, List.of()),
                        health(card, reading, outages.getOrDefault(place, List.of()))));
            }
        }
        absent.stream()
                .map(place -> absence(place, holders.get(place)))
                .sorted()
                .forEach(notes::add);
        if (scope.job() != null && jobsOf(scope.job(), snapshot).isEmpty()) {
            notes.add("job " + scope.job() + " is not running");
        }
        Instant taken = entries.stream()
                .flatMap(entry -> engine.devices().verdict(entry.card().id()).stream())
                .filter(isUsable)
                .map(Devices.Verdict::taken)
                .max(Comparator.naturalOrder())
                .orElse(snapshot.taken());
        return new Survey(taken, snapshot.site().simulated(), entries, List.copyOf(notes));
    }

    /** Either every device of the order is changed, or none. */
    boolean obey(DeviceOrder order) {
        String reason = order.reason();
        if (reason != null && reason.length() > LONGEST_REASON) {
            throw new Problem("the reason has " + reason.length() + " characters; shorten it to " + LONGEST_REASON);
        }
        engine.changeUpkeep(snapshot -> {
            var outages = new ArrayList<>(snapshot.upkeep().outages());
            for (DeviceOrder.Target target : order.devices()) {
                Optional<Outage> drain = outages.stream()
                        .filter(outage -> outage.cause() == Outage.Cause.DRAINED
                                && outage.node().equals(target.node())
                                && outage.device().equals(target.device()))
                        .findFirst();
                if (drain.isEmpty() && !exists(target, snapshot.site())) {
                    throw new Problem("%s has no device %s; `berth device list` shows those that it has"
                            .formatted(Text.printable(target.node()), Text.printable(target.device())));
                }
                drain.ifPresent(outages::remove);
                if (reason != null) {
                    Instant since = drain.map(Outage::since).orElse(snapshot.taken());
                    outages.add(new Outage(target.node(), target.device(), Outage.Cause.DRAINED, reason, since));
                }
            }
            return snapshot.upkeep().withOutages(outages);
        });
        return true;
    }

    private static boolean exists(DeviceOrder.Target target, Site site) {
        return site.nodes().stream()
                .filter(node -> node.name().equals(target.node()))
                .flatMap(node -> node.devices().stream())
                .anyMatch(device -> device.id().equals(target.device()));
    }

    private static List<Job> jobsOf(JobId id, Snapshot snapshot) {
        return snapshot.jobs().stream().filter(job -> job.id().equals(id)).toList();
    }

    private static Map<Place, List<Survey.Holder>> holders(List<Job> jobs) {
        var holders = new HashMap<Place, List<Survey.Holder>>();
        for (Job job : jobs) {
            for (Share share : job.allocation().orElseThrow().shares()) {
                for (Device device : share.devices()) {
                    holders.computeIfAbsent(new Place(share.node(), device.id()), _ -> new ArrayList<>())
                            .add(new Survey.Holder(
                                    JobText.id(job),
                                    job.request().name(),
                                    job.origin().user().name(),
                                    share.shards()));
                }
            }
        }
        return holders;
    }

    /** A device that is still out for an earlier fault has not passed, even if this reading is good. */
    private static List<Symptom> health(Card card, Reading reading, List<Outage> outages) {
        Optional<Symptom> earlier = outages.stream()
                .filter(outage -> outage.cause() == Outage.Cause.FAULTY
                        && Health.failure(card, reading).isEmpty())
                .map(outage -> new Symptom(Symptom.Check.DRIVER, Symptom.Grade.FAILED, outage.reason()))
                .findFirst();
        return Health.of(card, reading).stream()
                .map(symptom -> symptom.check() == Symptom.Check.DRIVER ? earlier.orElse(symptom) : symptom)
                .toList();
    }

    private static Card simulated(Device device) {
        return Card.of(device, requireNonNullElse(device.type(), "GPU"), "simulated");
    }

    private static String absence(Place place, @Nullable List<Survey.Holder> holders) {
        return holders == null
                ? "%s is not in %s now, and stays drained if it returns".formatted(place.device, place.node)
                : "%s, which job %s holds, has left %s"
                        .formatted(place.device, holders.getFirst().job(), place.node);
    }
}

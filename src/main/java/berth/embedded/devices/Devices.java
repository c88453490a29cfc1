package berth.embedded.devices;

import berth.device.Card;
import berth.device.Health;
import berth.device.Inventory;
import berth.device.Monitor;
import berth.device.Probation;
import berth.device.Reading;
import berth.device.Sweep;
import berth.embedded.Setting;
import berth.engine.Survey;
import berth.model.Device;
import berth.model.Job;
import berth.model.Node;
import berth.model.Outage;
import berth.model.Site;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges each sweep of this machine's devices, and turns the verdicts into the outages that the scheduler obeys. */
public final class Devices {
    /**
     * What the latest sweep showed of one device.
     *
     * @param fault why it is out of service; null if it is not
     * @param outsider who keeps jobs off it; null if nobody does
     */
    public record Verdict(
            Device.Maker maker,
            Instant taken,
            Reading reading,
            List<Survey.Occupant> occupants,
            @Nullable String fault,
            @Nullable String outsider) {}

    private static final String UNCHECKED = "it is being checked";

    private final Setting setting;
    private final Monitor monitor;
    private final Runnable onNews;
    private final Holdings holdings = new Holdings();
    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();

    // The monitor calls for one sweep at a time, and nothing else touches these.
    private final Map<String, Probation> recoveries = new HashMap<>();
    private final Map<String, Occupancy> occupancies = new HashMap<>();
    private Inventory inventory;

    // The engine's thread alone touches this.
    private boolean busy;

    /** {@code onNews} runs, on another thread, when the site or its outages may have changed. */
    public Devices(Setting setting, Collection<Job> holding, Instant now, Runnable onNews) {
        this.setting = setting;
        this.monitor = setting.monitor();
        this.onNews = onNews;
        this.inventory = monitor.inventory();
        note(holding.stream(), !holding.isEmpty(), now);
        monitor.listen(this::judge);
    }

    public Monitor monitor() {
        return monitor;
    }

    public Optional<Verdict> verdict(String device) {
        return Optional.ofNullable(verdicts.get(device));
    }

    public boolean isCurrent(Verdict verdict, Instant now) {
        return monitor.stands(verdict.maker, verdict.taken, now);
    }

    /** Call with each turn's changes, before their processes start. */
    public void note(Stream<Job> changed, boolean hasJobs, Instant now) {
        if (setting.site().simulated()) {
            return;
        }
        changed.forEach(job -> {
            if (holdings.note(job, now)) {
                monitor.quicken();
            }
        });
        if (hasJobs != busy) {
            busy = hasJobs;
            monitor.setBusy(hasJobs);
        }
    }

    /** The drains among the {@code present} outages, and those that the verdicts call for. */
    public List<Outage> outages(Site site, List<Outage> present, boolean hasJobs, Instant now) {
        if (site.simulated()) {
            return present;
        }
        Node node = site.nodes().getFirst();
        var outages = new ArrayList<Outage>();
        // A drain is for a device, whatever its machine is called today.
        drains(present)
                .forEach(drain -> outages.add(
                        new Outage(node.name(), drain.device(), drain.cause(), drain.reason(), drain.since())));
        for (Device device : node.devices()) {
            causes(verdicts.get(device.id()), hasJobs, now).forEach((cause, reason) -> {
                Instant since = present.stream()
                        .filter(outage ->
                                outage.cause() == cause && outage.device().equals(device.id()))
                        .map(Outage::since)
                        .findFirst()
                        .orElse(now);
                outages.add(new Outage(node.name(), device.id(), cause, reason, since));
            });
        }
        return outages;
    }

    /** The only outages that are stored. The others are found again. */
    public static List<Outage> drains(List<Outage> outages) {
        return outages.stream()
                .filter(outage -> outage.cause() == Outage.Cause.DRAINED)
                .toList();
    }

    /** With no job there is nothing to keep off a stale reading, and no new one on its way. */
    private Map<Outage.Cause, String> causes(@Nullable Verdict verdict, boolean hasJobs, Instant now) {
        var causes = new EnumMap<Outage.Cause, String>(Outage.Cause.class);
        boolean current = verdict != null && isCurrent(verdict, now);
        if (verdict != null && verdict.fault != null) {
            causes.put(Outage.Cause.FAULTY, verdict.fault);
        } else if (!current && hasJobs) {
            causes.put(Outage.Cause.UNCHECKED, UNCHECKED);
        }
        if (verdict != null && verdict.outsider != null && current) {
            causes.put(Outage.Cause.OCCUPIED, verdict.outsider);
        }
        return causes;
    }

    private void judge(Sweep sweep) {
        boolean news = !sweep.inventory().equals(inventory);
        inventory = sweep.inventory();
        if (news) {
            Set<String> ids = inventory.cards().stream().map(Card::id).collect(Collectors.toSet());
            Stream.of(verdicts, recoveries, occupancies)
                    .forEach(map -> map.keySet().retainAll(ids));
        }
        for (Card card : inventory.cards()) {
            Reading reading = sweep.readings().get(card.id());
            if (reading != null) {
                Verdict after = judge(card, reading, sweep.taken());
                Verdict before = verdicts.put(card.id(), after);
                news |= before == null
                        || !isCurrent(before, setting.clock().instant())
                        || !Objects.equals(before.fault, after.fault)
                        || !Objects.equals(before.outsider, after.outsider);
            }
        }
        if (news) {
            onNews.run();
        }
    }

    private Verdict judge(Card card, Reading reading, Instant taken) {
        Occupancy.Finding found = occupancies
                .computeIfAbsent(card.id(), _ -> new Occupancy(setting, holdings))
                .find(card, reading, taken);
        Optional<String> fault =
                recoveries.computeIfAbsent(card.id(), _ -> new Probation()).after(Health.failure(card, reading), taken);
        return new Verdict(
                card.device().maker(), taken, reading, found.occupants(), fault.orElse(null), found.outsider());
    }
}

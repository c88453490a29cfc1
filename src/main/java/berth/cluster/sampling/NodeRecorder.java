package berth.cluster.sampling;

import berth.device.Card;
import berth.device.Computing;
import berth.device.Reading;
import berth.device.Sweep;
import berth.engine.Survey;
import berth.model.Device;
import berth.os.proc.Families;
import berth.os.proc.ProcessInfo;
import berth.usage.GpuUse;
import berth.usage.Observation;
import berth.usage.Recorder;
import berth.usage.Recording;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Records one run on one node. It hears of GPUs from the monitor's threads, and of processes from the sampler's. */
final class NodeRecorder {
    private static final int MOST_OCCUPANTS = 16;

    private record Seen(Instant taken, Observation observation) {}

    private final Post post;
    private final OwnGpus own;
    private final Map<String, Seen> latest = new HashMap<>();
    private final Recorder recorder = new Recorder(Recording.blank(List.of()));
    private List<Card> cards = List.of();
    private Set<Long> pids = Set.of();

    NodeRecorder(Post post, OwnGpus own) {
        this.post = post;
        this.own = own;
    }

    synchronized void addProcesses(Instant at, Families.Use use) {
        pids = use.pids();
        recorder.addHost(elapsed(at), use.cpu(), Map.of(0, use.residentBytes()));
    }

    synchronized void addSweep(Sweep sweep, Function<Device.Maker, Duration> trust) {
        if (cards.isEmpty()) {
            adopt(own.among(sweep.inventory().cards()));
        }
        if (cards.isEmpty()) {
            return;
        }
        Duration at = elapsed(sweep.taken());
        for (Card card : cards) {
            Reading reading = sweep.readings().get(card.id());
            if (reading != null) {
                Observation seen =
                        partOf(card, reading, trust.apply(card.device().maker()));
                recorder.addGpu(at, seen, List.of());
                latest.put(card.id(), new Seen(sweep.taken(), seen));
            }
        }
        for (Card card : sweep.inventory().cards()) {
            Optional.ofNullable(sweep.readings().get(card.id()))
                    .ifPresent(reading -> recorder.watch(at, card, reading, pids));
        }
    }

    synchronized boolean hasFoundItsGpus() {
        return cards.size() == post.gpus();
    }

    synchronized Duration reached() {
        return recorder.reached();
    }

    synchronized Recording recording(Instant now) {
        return recorder.recording(elapsed(now), true).withSteps(Map.of());
    }

    /** /proc is read outside the lock, since a process that is stuck in its driver blocks whoever looks at it. */
    Moment moment(Instant now) {
        Moment bare = bareMoment(now);
        return new Moment(
                now,
                bare.processes(),
                bare.gpus().stream()
                        .map(gpu -> new Moment.Gpu(
                                gpu.card(),
                                gpu.reading().withClients(List.of()),
                                gpu.reading().clients().stream()
                                        .limit(MOST_OCCUPANTS)
                                        .map(this::occupant)
                                        .toList()))
                        .toList());
    }

    private synchronized Moment bareMoment(Instant now) {
        return new Moment(
                now,
                recorder.latest().orElse(null),
                cards.stream()
                        .map(card -> new Moment.Gpu(card.withLinks(List.of()), standing(card, now), List.of()))
                        .toList());
    }

    private Reading standing(Card card, Instant now) {
        Seen seen = latest.get(card.id());
        return seen != null && Duration.between(seen.taken, now).compareTo(seen.observation.trust()) <= 0
                ? seen.observation.reading()
                : Reading.of(card.id(), Map.of());
    }

    private Survey.Occupant occupant(Reading.Client client) {
        Optional<ProcessInfo> process = isOwn(client.pid()) ? ProcessInfo.of(client.pid()) : Optional.empty();
        return new Survey.Occupant(
                client,
                process.map(ProcessInfo::command).orElse(null),
                process.map(ProcessInfo::user).orElse(null),
                post.job(),
                Computing.is(client, process.map(ProcessInfo::name).orElse(null)));
    }

    private synchronized boolean isOwn(long pid) {
        return pids.contains(pid);
    }

    private void adopt(List<Card> found) {
        cards = found;
        found.forEach(card -> recorder.hold(GpuUse.unmeasured(post.node(), card.device(), post.shards() > 0)));
    }

    /** Whatever else is on a shared GPU is some neighbour's, since a job cannot see who they are. */
    private Observation partOf(Card card, Reading reading, Duration trust) {
        if (post.shards() == 0) {
            return Observation.ofWhole(card, reading, trust);
        }
        Set<Long> others = reading.clients().stream()
                .map(Reading.Client::pid)
                .filter(pid -> !pids.contains(pid))
                .collect(Collectors.toSet());
        return Observation.ofShard(card, reading, trust, pids, List.of(others));
    }

    private Duration elapsed(Instant at) {
        return Duration.between(post.started(), at);
    }
}

package berth.embedded.sampling;

import berth.embedded.store.RunId;
import berth.embedded.store.UseStore;
import berth.model.Problem;
import berth.usage.Recording;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The recordings that have left the sampler. What the disk will not take, because it is full or its file is damaged,
 * waits in memory and is offered again with later ones. Any thread may call it.
 */
public final class RecordingArchive {
    /** Of those that wait, all but the latest lose their series, and past the second bound the oldest are lost. */
    private static final int MOST_WAITING_WITH_SERIES = 100;

    private static final int MOST_WAITING = 10_000;
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(5);

    private final UseStore store;
    private final LinkedHashMap<RunId, Recording> waiting = new LinkedHashMap<>();
    private @Nullable Instant failed;

    public RecordingArchive(UseStore store) {
        this.store = store;
    }

    /** Throws a {@link Problem} if the store cannot be read. */
    public synchronized Optional<Recording> find(RunId run, boolean withSeries) {
        return Optional.ofNullable(waiting.get(run))
                .map(recording -> withSeries ? recording : recording.withSeries(Map.of()))
                .or(() -> store.find(run, withSeries));
    }

    /** Never fails. */
    public synchronized void keep(Map<RunId, Recording> recordings, Instant now) {
        recordings.forEach(waiting::putLast);
        boolean isResting =
                failed != null && Duration.between(failed, now).abs().compareTo(BETWEEN_ATTEMPTS) < 0;
        if (waiting.isEmpty() || isResting) {
            return;
        }
        try {
            store.save(waiting, now);
            waiting.clear();
            failed = null;
        } catch (Problem failure) {
            if (failed == null) {
                System.getLogger("berth").log(System.Logger.Level.WARNING, failure.getMessage());
            }
            failed = now;
            shed();
        }
    }

    private void shed() {
        while (waiting.size() > MOST_WAITING) {
            waiting.pollFirstEntry();
        }
        waiting.reversed().entrySet().stream()
                .skip(MOST_WAITING_WITH_SERIES)
                .forEach(entry -> entry.setValue(entry.getValue().withSeries(Map.of())));
    }
}

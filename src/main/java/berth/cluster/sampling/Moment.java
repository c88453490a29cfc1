package berth.cluster.sampling;

import berth.device.Card;
import berth.device.Reading;
import berth.engine.Survey;
import berth.usage.Recorder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job's latest sample on one node.
 *
 * @param gpus those whose last reading still stands have values
 */
record Moment(Instant taken, Recorder.@Nullable Latest processes, List<Gpu> gpus) {
    /** {@code reading} is the job's part of what the device showed. */
    record Gpu(Card card, Reading reading, List<Survey.Occupant> occupants) {}
}

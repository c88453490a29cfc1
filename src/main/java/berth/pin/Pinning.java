package berth.pin;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that {@code berth pin} decides.
 *
 * @param masked false if the program keeps the masks that it inherits
 * @param places every rank's; or only this rank's, where the launcher has handed out cores or devices
 * @param notes what explains the plan
 * @param warnings what defeats it, and the way out
 */
@RecordBuilder
public record Pinning(
        NodeView view,
        Rank rank,
        int ranks,
        VisibleDevices visible,
        boolean masked,
        List<Place> places,
        List<String> notes,
        List<String> warnings)
        implements PinningBuilder.With {
    public static final String THREADS = "OMP_NUM_THREADS";

    /**
     * What one rank gets.
     *
     * @param home the NUMA domain of its device, if that is known
     * @param threads how many it can keep busy
     */
    public record Place(Seat seat, @Nullable Integer home, int threads, Map<String, String> masks) {
        public Place unmasked() {
            return new Place(seat, home, threads, Map.of());
        }
    }

    /** With no {@code kind}, ranks get whole devices while there are enough of those. */
    public static Pinning of(
            NodeView view, Rank rank, Map<String, String> environment, Cell.@Nullable Kind kind, boolean masked) {
        return new Pinner(view, rank, environment, kind, masked).decide();
    }

    public Pinning noting(List<String> more) {
        return withNotes(Stream.concat(notes.stream(), more.stream()).toList());
    }

    public List<MpiSetting> mpiSettings() {
        return MpiSetting.of(visible.cells(Cell.Kind.DEVICE));
    }

    public Place own() {
        return places.get(rank.local() % places.size());
    }
}

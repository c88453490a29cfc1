package berth.view.device;

import berth.engine.Survey.Entry;
import berth.model.Text;
import berth.view.text.Cell;
import berth.view.text.Tint;

/** Whether a job could have a device, in one word. */
public enum DeviceState {
    FREE(Tint.GREEN),
    /** Jobs hold it, whole or by shards. */
    HELD(Tint.CYAN),
    /** Drained, but a job still holds it. */
    DRAINING(Tint.YELLOW),
    DRAINED(Tint.YELLOW),
    FAULTY(Tint.RED),
    OCCUPIED(Tint.YELLOW),
    UNCHECKED(Tint.DIM);

    private final Tint tint;

    DeviceState(Tint tint) {
        this.tint = tint;
    }

    public static DeviceState of(Entry entry) {
        boolean held = !entry.holders().isEmpty();
        if (entry.outages().isEmpty()) {
            return held ? HELD : FREE;
        }
        return switch (entry.outages().getFirst().cause()) {
            case DRAINED -> held ? DRAINING : DRAINED;
            case FAULTY -> FAULTY;
            case OCCUPIED -> OCCUPIED;
            case UNCHECKED -> held ? HELD : UNCHECKED;
        };
    }

    public Cell cell() {
        return new Cell(Text.word(this), tint);
    }
}

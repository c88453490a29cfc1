package berth.embedded.store;

import berth.embedded.devices.Devices;
import berth.model.Ledger;
import berth.model.Upkeep;
import berth.schedule.Controller;
import java.time.Duration;

/** What the store holds of the queue as a whole: drains, reservations and past use. Each is written only when it has changed. */
public final class StoredState {
    private static final Duration LEDGER_LAG = Duration.ofSeconds(5);

    private final Store store;
    private volatile Upkeep upkeep;
    private Ledger ledger;

    public StoredState(Store store) {
        this.store = store;
        this.upkeep = store.single(Upkeep.class).orElse(Upkeep.NONE);
        this.ledger = store.single(Ledger.class).orElse(Ledger.EMPTY);
    }

    /** Any thread may ask. */
    public Upkeep upkeep() {
        return upkeep;
    }

    public Ledger ledger() {
        return ledger;
    }

    public void saveUpkeep(Controller controller) {
        Upkeep latest = controller
                .upkeep()
                .withOutages(Devices.drains(controller.upkeep().outages()));
        if (!latest.equals(upkeep)) {
            store.saveSingle(latest);
            upkeep = latest;
        }
    }

    /** Past use is an estimate anyway, so a busy queue does not pay for it with every job. */
    public void saveLedger(Controller controller) {
        Ledger latest = controller.ledger();
        boolean isDue =
                controller.size() == 0 || latest.asOf().isAfter(ledger.asOf().plus(LEDGER_LAG));
        if (isDue && !latest.equals(ledger)) {
            store.saveSingle(latest);
            ledger = latest;
        }
    }
}

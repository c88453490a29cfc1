package berth.engine;

import berth.device.Card;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Symptom;
import berth.model.JobId;
import berth.model.Outage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A target's devices at one moment, in the order of their nodes and indices, with who is on each. */
public record Survey(Instant taken, boolean simulated, List<Entry> devices, List<String> notes) {
    /**
     * What to survey.
     *
     * @param job only this job's devices; null for all
     * @param metrics wanted beside the usual ones
     * @param fresh whether to wait for a reading that is taken after the call, and not make do with a recent one
     */
    public record Scope(@Nullable JobId job, Set<Metric> metrics, boolean fresh) {
        public Scope {
            metrics = Set.copyOf(metrics);
        }
    }

    /**
     * One device.
     *
     * @param reading has no values for a simulated device, or while its vendor does not answer
     * @param holders several only where they share it by shards
     * @param outages by their causes' order
     */
    public record Entry(
            String node,
            Card card,
            Reading reading,
            List<Holder> holders,
            List<Occupant> occupants,
            List<Outage> outages,
            List<Symptom> health) {
        public Entry {
            holders = List.copyOf(holders);
            occupants = List.copyOf(occupants);
            outages = List.copyOf(outages);
            health = List.copyOf(health);
        }
    }

    /** {@code job} is "12" or "12_3", and {@code shards} is zero for a whole device. */
    public record Holder(String job, String name, String user, int shards) {}

    /**
     * A process on a device. Its command and user are null where it cannot be seen from here.
     *
     * @param job null for one outside any job
     * @param computing false for a display server, a monitor or a context of a few MB
     */
    public record Occupant(
            Reading.Client client,
            @Nullable String command,
            @Nullable String user,
            @Nullable String job,
            boolean computing) {}

    public Survey {
        devices = List.copyOf(devices);
        notes = List.copyOf(notes);
    }

    /** As a job counts its devices when it can open no others. */
    public Survey numberedFromZero() {
        var renumbered = new ArrayList<Entry>();
        for (Entry it : devices) {
            Card card = it.card.withDevice(it.card.device().withIndex(renumbered.size()));
            renumbered.add(new Entry(it.node, card, it.reading, it.holders, it.occupants, it.outages, it.health));
        }
        return new Survey(taken, simulated, renumbered, notes);
    }
}

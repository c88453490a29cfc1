package berth.cli.device;

import berth.device.Card;
import berth.device.Card.Link;
import berth.device.Card.Locality;
import berth.device.Metric;
import berth.device.Reading;
import berth.device.Symptom;
import berth.engine.Survey;
import berth.engine.Survey.Entry;
import berth.engine.Survey.Holder;
import berth.engine.Survey.Occupant;
import berth.model.Device;
import berth.model.Device.Maker;
import berth.model.Outage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A device for a survey, of hardware that no test can have. */
final class MadeUp {
    static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    static final double GB = 1L << 30;

    private String node = "host";
    private Card card;
    private Reading reading;
    private final List<Holder> holders = new ArrayList<>();
    private final List<Occupant> occupants = new ArrayList<>();
    private final List<Outage> outages = new ArrayList<>();
    private final List<Symptom> health = new ArrayList<>();

    private MadeUp(int index, String id, Maker maker, String model, String driver, String source) {
        card = Card.of(Device.of(id, index, null, maker), model, source)
                .withDriver(driver)
                .withBusId("0000:%02x:00.0".formatted(0x1a + index));
        reading = Reading.of(id, Map.of());
    }

    static MadeUp nvidia(int index) {
        return new MadeUp(index, "GPU-" + index + "abc", Maker.NVIDIA, "NVIDIA H100 80GB HBM3", "570.86", "NVML");
    }

    /** An instance of the GPU "GPU-whole". */
    static MadeUp mig(int index) {
        return new MadeUp(index, "MIG-" + index, Maker.NVIDIA, "NVIDIA A100 80GB PCIe MIG 1g.10gb", "570.86", "NVML")
                .card(card -> card.withParent("GPU-whole").withBusId("0000:c1:00.0"));
    }

    static MadeUp twoTiles(int index) {
        String id = "00000000-0000-00%02x".formatted(0x1a + index);
        return new MadeUp(index, id, Maker.INTEL, "Intel(R) Data Center GPU Max 1550", "1.3.2", "Level Zero")
                .card(card -> card.withDevice(card.device().withTiles(2)));
    }

    static MadeUp gaudi(int index, int module) {
        return new MadeUp(index, "01P0-" + index, Maker.GAUDI, "HL-225", "1.19.1", "HLML")
                .card(card -> card.withDevice(card.device().withNumber(module)));
    }

    static Survey survey(MadeUp... devices) {
        return new Survey(NOON, false, Stream.of(devices).map(MadeUp::entry).toList(), List.of());
    }

    static ChosenDevices roster(MadeUp... devices) {
        return ChosenDevices.of(survey(devices));
    }

    MadeUp on(String name) {
        node = name;
        return this;
    }

    MadeUp card(UnaryOperator<Card> change) {
        card = change.apply(card);
        return this;
    }

    MadeUp reading(UnaryOperator<Reading> change) {
        reading = change.apply(reading);
        return this;
    }

    MadeUp reads(Metric metric, double value) {
        var values = new HashMap<>(reading.values());
        values.put(metric, value);
        return reading(it -> it.withValues(values));
    }

    MadeUp linked(Link... links) {
        return card(it -> it.withLinks(List.of(links)));
    }

    MadeUp at(Integer numaNode, String... bridges) {
        List<Integer> cpus = numaNode == null ? List.of() : List.of(2 * numaNode, 2 * numaNode + 1);
        return card(it -> it.withLocality(new Locality(numaNode, cpus, List.of(bridges))));
    }

    MadeUp heldBy(String job, String user, int shards) {
        holders.add(new Holder(job, "train", user, shards));
        return this;
    }

    MadeUp runs(Occupant occupant) {
        occupants.add(occupant);
        return reading(it -> it.withClientsKnown(true));
    }

    MadeUp out(Outage.Cause cause, String reason) {
        outages.add(new Outage(node, card.id(), cause, reason, NOON));
        return this;
    }

    MadeUp shows(Symptom.Check check, Symptom.Grade grade, String detail) {
        health.add(new Symptom(check, grade, detail));
        return this;
    }

    Entry entry() {
        return new Entry(node, card, reading, holders, occupants, outages, health);
    }
}

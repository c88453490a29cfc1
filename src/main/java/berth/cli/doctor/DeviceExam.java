package berth.cli.doctor;

import berth.cli.doctor.Finding.Level;
import berth.device.Card;
import berth.device.Health;
import berth.device.Monitor;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** What {@link Doctor} says of each vendor. */
final class DeviceExam {
    private DeviceExam() {}

    static List<Finding> of(Monitor monitor) {
        var findings = new ArrayList<Finding>();
        var absent = new ArrayList<String>();
        var told = new HashSet<String>();
        for (Monitor.VendorState vendor : monitor.vendors()) {
            told.addAll(vendor.inventory().notes());
            if (vendor.present()) {
                findings.addAll(of(vendor));
            } else {
                absent.add(vendor.backend().title());
            }
        }
        monitor.inventory().notes().stream()
                .filter(note -> !told.contains(note))
                .forEach(note -> findings.add(new Finding(Level.NOTE, "gpus", note)));
        if (!absent.isEmpty()) {
            findings.add(new Finding(Level.OK, "gpus", "no trace of " + String.join(", ", absent)));
        }
        return findings;
    }

    /** Whether every device that should have answered did. If not, what was found says nothing of what the machine has. */
    static boolean isComplete(Monitor monitor) {
        return monitor.vendors().stream()
                .allMatch(vendor -> vendor.answered()
                        && !hasFailed(vendor)
                        && vendor.readings().values().stream()
                                .noneMatch(reading -> reading.values().isEmpty()
                                        && !reading.faults().isEmpty()));
    }

    private static boolean hasFailed(Monitor.VendorState vendor) {
        return vendor.isExpected()
                && vendor.inventory().cards().isEmpty()
                && !vendor.inventory().notes().isEmpty();
    }

    private static List<Finding> of(Monitor.VendorState vendor) {
        String topic = vendor.backend().title().toLowerCase(Locale.ROOT);
        List<Card> cards = vendor.inventory().cards();
        List<String> notes = vendor.inventory().notes();
        var findings = new ArrayList<Finding>();
        if (!vendor.answered()) {
            return List.of(new Finding(
                    Level.PROBLEM,
                    topic,
                    "its driver does not answer; see dmesg, and try "
                            + vendor.backend().commands().getFirst()));
        }
        if (cards.isEmpty() && notes.isEmpty()) {
            findings.add(new Finding(Level.OK, topic, "no accelerator"));
        }
        cards.stream()
                .collect(Collectors.groupingBy(DeviceExam::kind, LinkedHashMap::new, Collectors.counting()))
                .forEach((kind, count) -> findings.add(new Finding(Level.OK, topic, count + " x " + kind)));
        Level ofNotes = hasFailed(vendor) ? Level.PROBLEM : Level.NOTE;
        notes.forEach(note -> findings.add(new Finding(ofNotes, topic, note)));
        for (Card card : cards) {
            Optional.ofNullable(vendor.readings().get(card.id()))
                    .flatMap(reading -> Health.failure(card, reading))
                    .ifPresent(failure -> findings.add(
                            new Finding(Level.PROBLEM, topic, card.id() + " is out of service: " + failure)));
        }
        return findings;
    }

    private static String kind(Card card) {
        return card.model() + ", read through " + card.source()
                + (card.driver() == null ? "" : ", driver " + card.driver());
    }
}

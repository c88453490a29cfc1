package berth.cluster.load;

import berth.model.Text;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A node's base state and then its flags, as in scontrol's "MIXED+DRAIN". */
record NodeState(List<String> words) {
    /** The first that a node has is added to its state's name. */
    private static final List<Map.Entry<String, String>> MARKS = List.of(
            Map.entry("REBOOT_ISSUED", "^"),
            Map.entry("REBOOT_REQUESTED", "@"),
            Map.entry("POWERING_UP", "#"),
            Map.entry("POWERING_DOWN", "%"),
            Map.entry("POWERED_DOWN", "~"),
            Map.entry("POWER_DOWN", "!"),
            Map.entry("NOT_RESPONDING", "*"));

    /** Beside drains and the reservations that the user may see. A node that is powered down is woken for a job. */
    private static final List<Map.Entry<String, String>> TROUBLES = List.of(
            Map.entry("MAINTENANCE", "in maintenance"),
            Map.entry("RESERVED", "in a reservation"),
            Map.entry("REBOOT_ISSUED", "node rebooting"),
            Map.entry("REBOOT_REQUESTED", "node about to reboot"),
            Map.entry("POWERING_DOWN", "node powering down"),
            Map.entry("BLOCKED", "another job has its block of nodes"),
            Map.entry("UNKNOWN", "node not yet heard from"));

    static NodeState of(String text) {
        return new NodeState(Text.split(text, '+'));
    }

    /** As sinfo's long form has it: "draining", "idle~". */
    String spelled() {
        return name() + first(MARKS).orElse("");
    }

    Optional<String> trouble() {
        boolean silent = has("NOT_RESPONDING") && !has("POWERED_DOWN") && !has("POWERING_UP");
        return silent ? Optional.of("node not responding") : first(TROUBLES);
    }

    private String name() {
        boolean busy = has("ALLOCATED") || has("MIXED") || has("COMPLETING");
        if (has("INVALID_REG")) {
            return "inval";
        }
        if (has("DRAIN") || has("FAIL")) {
            return has("DRAIN") ? (busy ? "draining" : "drained") : (busy ? "failing" : "fail");
        }
        if (has("COMPLETING") && !has("DOWN")) {
            return "completing";
        }
        if (has("IDLE")) {
            return has("MAINTENANCE") ? "maint" : has("RESERVED") ? "reserved" : has("PLANNED") ? "planned" : "idle";
        }
        return words.getFirst().toLowerCase(Locale.ROOT);
    }

    private Optional<String> first(List<Map.Entry<String, String>> byFlag) {
        return byFlag.stream().filter(entry -> has(entry.getKey())).findFirst().map(Map.Entry::getValue);
    }

    private boolean has(String word) {
        return words.contains(word);
    }
}

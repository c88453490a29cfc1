package berth.dialect.listing;

import berth.model.Problem;
import berth.model.Text;
import berth.slurm.NodeUse;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Reads the list of states that sinfo filters by: any of "idle,mix", or all of "idle&drain". */
final class NodeStates {
    /** Slurm's states that no node of berth's is ever in. */
    private static final List<String> NEVER_REACHED = List.of(
            "cloud",
            "error",
            "fail",
            "failing",
            "future",
            "futr",
            "inval",
            "npc",
            "perfctrs",
            "planned",
            "power_down",
            "powered_down",
            "powering_down",
            "powering_up",
            "reboot",
            "reboot^",
            "reboot_issued",
            "reboot_requested",
            "unknown",
            "unk");

    private NodeStates() {}

    static Predicate<NodeUse> parse(String list) {
        boolean all = list.contains("&");
        List<Predicate<NodeUse>> tests = Text.words(list, all ? '&' : ',').stream()
                .map(NodeStates::named)
                .toList();
        return use -> all
                ? tests.stream().allMatch(test -> test.test(use))
                : tests.stream().anyMatch(test -> test.test(use));
    }

    private static Predicate<NodeUse> named(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        return switch (word) {
            case "all" -> _ -> true;
            case "idle" -> use -> use.base() == NodeUse.Base.IDLE;
            case "down" -> use -> use.base() == NodeUse.Base.DOWN;
            case "alloc", "allocated" -> use -> !use.shares().isEmpty();
            case "mix", "mixed" ->
                use -> use.base() == NodeUse.Base.MIXED && use.drain().isEmpty();
            case "drained" -> use -> use.state() == NodeUse.State.DRAINED;
            case "drng", "draining" -> use -> use.state() == NodeUse.State.DRAINING;
            case "drain" -> flagged(NodeUse.Flag.DRAIN);
            case "comp", "completing" -> flagged(NodeUse.Flag.COMPLETING);
            case "resv", "reserved" -> flagged(NodeUse.Flag.RESERVED);
            case "no_respond" -> flagged(NodeUse.Flag.NOT_RESPONDING);
            case "maint" -> flagged(NodeUse.Flag.MAINTENANCE);
            default -> {
                if (!NEVER_REACHED.contains(word)) {
                    throw new Problem(
                            "Bad state string: \"" + Text.printable(name)
                                    + "\"\nvalid states: idle,mixed,allocated,completing,drain,draining,drained,down,reserved,maint");
                }
                yield _ -> false;
            }
        };
    }

    private static Predicate<NodeUse> flagged(NodeUse.Flag flag) {
        return use -> use.flags().contains(flag);
    }
}

package berth.slurm;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.model.CpuOrder;
import berth.model.Text;
import berth.slurm.option.BadOption;
import java.util.ArrayList;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code --distribution}: how a step's tasks are dealt to its nodes, and to the CPUs there.
 *
 * @param planeSize how many tasks a node takes in each turn of {@link Order#PLANE}; otherwise 1
 * @param pack whether to fill each node before the next, instead of spreading the tasks evenly
 * @param cpus null if it names no order for sockets
 * @param text as Slurm writes it in SLURM_DISTRIBUTION, with the orders for sockets and cores
 */
public record Distribution(
        Order order, int planeSize, boolean pack, @Nullable CpuOrder cpus, String text) {
    public enum Order {
        BLOCK,
        CYCLIC,
        PLANE,
        /** As the nodes are listed, one task for each mention. */
        ARBITRARY
    }

    private static final Pattern PLANE = Pattern.compile("plane=([1-9]\\d{0,5})");
    private static final Pattern LEVELS = Pattern.compile(
            "(block|cyclic|arbitrary|hostfile|\\*)(?::(block|f?cyclic|\\*)(?::(block|f?cyclic|\\*))?)?");

    public static Distribution parse(String value) {
        var words = new ArrayList<>(Text.split(value.toLowerCase(Locale.ROOT), ','));
        boolean pack = words.remove("pack");
        String packing = pack ? ",pack" : words.remove("nopack") ? ",nopack" : "";
        String levels = words.isEmpty() ? "block" : String.join(",", words);
        Matcher plane = PLANE.matcher(levels);
        if (plane.matches()) {
            return new Distribution(Order.PLANE, Integer.parseInt(plane.group(1)), pack, null, "plane" + packing);
        }
        Matcher level = LEVELS.matcher(levels);
        if (!level.matches()) {
            throw new BadOption(
                    BadOption.Kind.VALUE,
                    (levels.startsWith("plane") ? "Invalid plane size or size not specified\n" : "")
                            + "Invalid --distribution specification\n"
                            + "give block, cyclic, plane=N or arbitrary, perhaps with more levels as in block:cyclic");
        }
        String nodes = level.group(1).replace("*", "block").replace("hostfile", "arbitrary");
        String sockets = requireNonNullElse(level.group(2), "").replace("*", "cyclic");
        String cores = requireNonNullElse(level.group(3), "").replace("*", sockets);
        String text =
                Stream.of(nodes, sockets, cores).filter(name -> !name.isEmpty()).collect(joining(":"));
        CpuOrder cpus = sockets.isEmpty() ? null : new CpuOrder(turn(sockets), cores.isEmpty() ? null : turn(cores));
        return new Distribution(Order.valueOf(nodes.toUpperCase(Locale.ROOT)), 1, pack, cpus, text + packing);
    }

    private static CpuOrder.Turn turn(String name) {
        return CpuOrder.Turn.valueOf(name.toUpperCase(Locale.ROOT));
    }
}

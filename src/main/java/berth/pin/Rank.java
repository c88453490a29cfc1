package berth.pin;

import static java.util.Objects.requireNonNullElse;

import berth.model.Problem;
import berth.model.Text;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One process's place among those that a launcher started on its node.
 *
 * @param launcher null if there is none
 * @param count null if the launcher does not tell
 * @param picksItsDevice whether LOCAL_RANK is set for it, by which PyTorch's programs choose among all the devices
 * @param starter the launcher's process on this node, if it can be seen
 */
public record Rank(
        @Nullable Launcher launcher,
        int local,
        @Nullable Integer count,
        boolean picksItsDevice,
        @Nullable Ancestor starter) {
    public static final int MOST = 4096;
    public static final Rank ALONE = new Rank(null, 0, 1, false, null);

    /** What one launcher's variables say, and how many ancestors have them too. */
    private record Claim(
            Launcher launcher, int local, @Nullable Integer count, int depth) {
        boolean agreesWith(Claim other) {
            return local == other.local && (count == null || count.equals(other.count));
        }
    }

    /** A rank inherits the variables of launchers further out, so the one whose process is nearest counts. */
    public static Rank of(Map<String, String> environment, List<Ancestor> ancestors) {
        List<Claim> claims = Stream.of(Launcher.values())
                .flatMap(launcher -> claim(launcher, environment, ancestors).stream())
                .sorted(Comparator.comparingInt(Claim::depth))
                .toList();
        if (claims.isEmpty()) {
            return ALONE;
        }
        // A script or srun may repeat a launcher's numbers under another's names.
        List<Claim> same = claims.stream().filter(claims.getFirst()::agreesWith).toList();
        Claim claim = same.getLast();
        if (claim.count != null && claim.local >= claim.count) {
            throw new Problem("%s is %d, but %s says that this node has %s; unset them if they are left over"
                    .formatted(
                            claim.launcher.rankVariable(),
                            claim.local,
                            claim.launcher.countVariable(),
                            Text.count(claim.count, "rank")));
        }
        return new Rank(
                claim.launcher,
                claim.local,
                claim.count,
                same.stream().anyMatch(each -> each.launcher == Launcher.TORCHRUN),
                claim.depth < ancestors.size() ? ancestors.get(claim.depth) : null);
    }

    /** The first of so many, or with null of as many as there are cells, before any is launched. */
    public static Rank firstOf(@Nullable Integer count) {
        return new Rank(null, 0, count, false, null);
    }

    /** How many tasks the job has on this node, if it counted them. */
    public static Optional<Integer> tasksOfJob(Map<String, String> environment) {
        return environment.containsKey("SLURM_NTASKS")
                ? onThisNode("SLURM_TASKS_PER_NODE", environment)
                : Optional.empty();
    }

    private static Optional<Claim> claim(Launcher launcher, Map<String, String> environment, List<Ancestor> ancestors) {
        String name = launcher.rankVariable();
        Optional<Integer> local = number(name, environment);
        if (local.isEmpty()) {
            return Optional.empty();
        }
        Optional<Integer> count = launcher == Launcher.SRUN
                ? onThisNode(launcher.countVariable(), environment)
                : number(launcher.countVariable(), environment);
        // A batch script is task 0 of no step.
        if (launcher == Launcher.SRUN && count.isEmpty() && local.get() == 0) {
            return Optional.empty();
        }
        long depth = ancestors.stream()
                .takeWhile(ancestor -> Objects.equals(ancestor.environment().get(name), environment.get(name)))
                .count();
        return Optional.of(new Claim(launcher, local.get(), count.orElse(null), (int) depth));
    }

    /** From a list such as "4(x2),1". */
    private static Optional<Integer> onThisNode(String name, Map<String, String> environment) {
        String list = environment.getOrDefault(name, "");
        if (list.isEmpty()) {
            return Optional.empty();
        }
        String node = environment.getOrDefault("SLURM_NODEID", "0");
        long before = node.matches("\\d{1,9}") ? Long.parseLong(node) : Long.MAX_VALUE;
        Pattern form = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");
        for (String item : Text.split(list, ',')) {
            Matcher run = form.matcher(item);
            if (!run.matches()) {
                break;
            }
            before -= Long.parseLong(requireNonNullElse(run.group(2), "1"));
            if (before < 0) {
                return Optional.of(parse(name, run.group(1)));
            }
        }
        throw new Problem("%s=%s has no count for node %s; unset it if it is left over"
                .formatted(name, Text.shownWord(list), Text.shownWord(node)));
    }

    private static Optional<Integer> number(String name, Map<String, String> environment) {
        return Optional.ofNullable(environment.get(name))
                .filter(text -> !text.isEmpty())
                .map(text -> parse(name, text));
    }

    private static int parse(String name, String text) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > MOST) {
            throw new Problem("%s must be a number up to %d, not %s; unset it if it is left over"
                    .formatted(name, MOST, Text.shownWord(text)));
        }
        return Integer.parseInt(text);
    }
}

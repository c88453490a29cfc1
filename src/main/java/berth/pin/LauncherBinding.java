package berth.pin;

import berth.model.Core;
import berth.model.Text;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the launcher has already given to this rank alone, as far as the rank can tell without asking the others. */
record LauncherBinding(NodeView view, Rank rank, int ranks, Map<String, String> environment) {
    private static final Pattern LISTED_GPUS = Pattern.compile("(?:map|mask)_gpu:([\\w,*]+)");

    /** Whether the rank's cores are fewer than the launcher has for all its ranks. */
    boolean hasCores() {
        return ranks > 1 && Core.cpuCount(view.cores()) < launchersCpus();
    }

    int launchersCpus() {
        Ancestor starter = rank.starter();
        int own = Core.cpuCount(view.cores());
        int above = view.simulated() || starter == null ? Integer.MAX_VALUE : starter.cpus();
        // Slurm's daemon is not confined to the step that it starts.
        int pool =
                Math.min(above, rank.launcher() == Launcher.SRUN ? cpusOfStep().orElse(above) : above);
        return pool == Integer.MAX_VALUE ? own : pool;
    }

    Optional<Integer> cpusOfStep() {
        return count("SLURM_CPUS_ON_NODE");
    }

    Optional<Integer> gpusOfStep() {
        return count("SLURM_GPUS_ON_NODE");
    }

    /** Every rank's CPUs, which Slurm alone tells; else none. */
    List<List<Integer>> everyRanksCpus() {
        List<String> masks = Text.words(environment.getOrDefault("SLURM_CPU_BIND_LIST", ""), ',');
        boolean told = rank.launcher() == Launcher.SRUN
                && environment.getOrDefault("SLURM_CPU_BIND_TYPE", "").equals("mask_cpu:")
                && masks.size() == ranks
                && masks.stream().allMatch(mask -> mask.matches("0x\\p{XDigit}{1,2048}"));
        return masks.stream()
                .filter(_ -> told)
                .map(mask -> new BigInteger(mask.substring(2), 16))
                .map(mask -> IntStream.range(0, mask.bitLength())
                        .filter(mask::testBit)
                        .boxed()
                        .toList())
                .toList();
    }

    /** The ranks that see the same devices as this one, if srun has dealt those out. */
    Optional<List<Integer>> peers(VisibleDevices visible) {
        boolean seesNoDevice = visible.cells(Cell.Kind.DEVICE).isEmpty();
        int granted = SlurmGrant.of(view.devices(), environment).indices().size();
        if (rank.launcher() != Launcher.SRUN
                || ranks == 1
                || seesNoDevice
                || granted == 0
                || granted >= gpusOfStep().orElse(0)) {
            return Optional.empty();
        }
        IntFunction<Object> group =
                groups(Math.ceilDiv(ranks * granted, gpusOfStep().orElseThrow()));
        Object own = group.apply(rank.local());
        return Optional.of(IntStream.range(0, ranks)
                .filter(other -> group.apply(other).equals(own))
                .boxed()
                .toList());
    }

    /** Gives the same for ranks that srun's --gpu-bind shows the same GPUs. Unless it says more, those are neighbours. */
    private IntFunction<Object> groups(int neighbours) {
        String binding = environment.getOrDefault("SLURMD_TRES_BIND", environment.getOrDefault("SLURM_GPU_BIND", ""));
        Matcher listed = LISTED_GPUS.matcher(binding);
        if (listed.find()) {
            List<String> items = Text.split(listed.group(1), ',').stream()
                    .flatMap(item -> item.matches("\\w+\\*[1-9]\\d{0,3}")
                            ? Collections.nCopies(
                                    Integer.parseInt(item.replaceFirst(".*\\*", "")), item.replaceFirst("\\*.*", ""))
                                    .stream()
                            : Stream.of(item))
                    .limit(ranks)
                    .toList();
            return other -> items.get(other % items.size());
        }
        List<List<Integer>> cpus = everyRanksCpus();
        if (binding.contains("closest") && !cpus.isEmpty()) {
            return other ->
                    cpus.get(other).stream().map(view.topology()::socketOfCpu).collect(Collectors.toSet());
        }
        return other -> other / neighbours;
    }

    private Optional<Integer> count(String name) {
        return Optional.ofNullable(environment.get(name))
                .filter(text -> text.matches("[1-9]\\d{0,5}"))
                .map(Integer::valueOf);
    }
}

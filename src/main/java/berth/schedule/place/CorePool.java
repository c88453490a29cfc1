package berth.schedule.place;

import berth.model.Core;
import berth.model.Device;
import berth.model.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The free cores of one node, for one job. Amounts are in what the job calls CPUs: threads, or with
 * {@code oneThreadPerCore} cores.
 */
final class CorePool {
    /** What the job has taken from one bank, and which devices count on it. */
    private static final class Draw {
        /** Its GPUs get equal parts from their homes. More comes from nearby, where free GPUs will miss it least. */
        static final Comparator<Draw> BEST_FIRST = Comparator.comparingDouble(Draw::cpusForEachOwnGpu)
                .thenComparingInt(draw -> draw.distance)
                .thenComparingDouble(draw -> -draw.coresLeftForEachFreeGpu());

        final Deque<Core> left = new ArrayDeque<>();
        long free;
        long taken;
        int ownGpus;
        int freeGpus;
        int distance;

        double cpusForEachOwnGpu() {
            return ownGpus == 0 ? Double.POSITIVE_INFINITY : (double) taken / ownGpus;
        }

        /** If one more were taken. */
        double coresLeftForEachFreeGpu() {
            return freeGpus == 0 ? Double.POSITIVE_INFINITY : (left.size() - 1.0) / freeGpus;
        }
    }

    private final Vacancy vacancy;
    private final CoreBanks banks;
    private final Resources wanted;
    private final long[] free;

    CorePool(Vacancy vacancy, CoreBanks banks, Resources wanted) {
        this.vacancy = vacancy;
        this.banks = banks;
        this.wanted = wanted;
        this.free = new long[banks.count()];
        for (Core core : vacancy.cores()) {
            free[banks.of(core)] += size(core);
        }
    }

    List<Long> freeByBank() {
        return Arrays.stream(free).boxed().toList();
    }

    /** The free CPUs that are near any of these. */
    long near(List<Device> gpus) {
        int[] atHome = atHome(gpus);
        int placed = 0;
        long near = 0;
        long all = 0;
        for (int bank = 0; bank < free.length; bank++) {
            placed += atHome[bank];
            near += atHome[bank] > 0 ? free[bank] : 0;
            all += free[bank];
        }
        return placed < gpus.size() ? all : near;
    }

    /** What is missing if each is to have its part of the CPUs nearby, times their number. */
    long shortfall(List<Device> gpus, long cpus) {
        int[] atHome = atHome(gpus);
        long missing = 0;
        for (int bank = 0; bank < free.length; bank++) {
            missing += Math.max(0, cpus * atHome[bank] - free[bank] * gpus.size());
        }
        return missing;
    }

    /** So many of the candidates, with as many free CPUs near them as can be. */
    List<Device> roomiest(List<Device> candidates, int count) {
        var homes = new HashSet<Integer>();
        var firsts = new ArrayList<Device>();
        var others = new ArrayList<Device>();
        candidates.forEach(gpu -> (homes.add(banks.home(gpu)) ? firsts : others).add(gpu));
        firsts.sort(Comparator.comparingLong(gpu -> -near(List.of(gpu))));
        firsts.addAll(others);
        return firsts.subList(0, count);
    }

    /** The CPUs to go with these devices, or with none, in the node's order. */
    List<Integer> take(List<Device> gpus, long cpus) {
        List<Draw> open = new ArrayList<>(draws(gpus));
        var taken = new BitSet();
        for (long missing = cpus; missing > 0; ) {
            open.removeIf(draw -> draw.left.isEmpty());
            Draw draw = Collections.min(open, Draw.BEST_FIRST);
            long before = draw.taken;
            for (long batch = Math.min(missing, batchSize(draw)); draw.taken - before < batch; ) {
                Core core = draw.left.remove();
                draw.taken += size(core);
                taken.set(core.cpus().getFirst());
            }
            missing -= draw.taken - before;
        }
        return Core.cpusOf(vacancy.cores().stream()
                .filter(core -> taken.get(core.cpus().getFirst()))
                .toList());
    }

    /** Away from the job's GPUs, a task's cores stay together if they are no more than half of what is left there. */
    private int batchSize(Draw draw) {
        int task = wanted.cpusForEachTask();
        return draw.ownGpus == 0 && 2L * task <= draw.free - draw.taken ? task : 1;
    }

    private List<Draw> draws(List<Device> gpus) {
        int[] own = atHome(gpus);
        int[] stayFree = atHome(
                vacancy.devices().stream().filter(gpu -> !gpus.contains(gpu)).toList());
        var draws = new ArrayList<Draw>();
        for (int bank = 0; bank < free.length; bank++) {
            var draw = new Draw();
            draw.free = free[bank];
            draw.ownGpus = own[bank];
            draw.freeGpus = stayFree[bank];
            draw.distance = own[bank] > 0 ? 0 : distance(own, bank);
            draws.add(draw);
        }
        vacancy.cores().forEach(core -> draws.get(banks.of(core)).left.add(core));
        return draws;
    }

    private int distance(int[] own, int bank) {
        return IntStream.range(0, own.length)
                .filter(home -> own[home] > 0)
                .map(home -> banks.distance(home, bank))
                .min()
                .orElse(0);
    }

    /** How many of these each bank is home to. */
    private int[] atHome(List<Device> gpus) {
        int[] counts = new int[free.length];
        for (Device gpu : gpus) {
            if (banks.home(gpu) != CoreBanks.ANYWHERE) {
                counts[banks.home(gpu)]++;
            }
        }
        return counts;
    }

    private int size(Core core) {
        return wanted.oneThreadPerCore() ? 1 : core.cpus().size();
    }
}

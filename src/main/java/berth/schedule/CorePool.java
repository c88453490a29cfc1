package berth.schedule;

import static java.util.Objects.requireNonNull;

import berth.model.Core;
import berth.model.Device;
import berth.model.Resources;
import berth.model.Topology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The free cores of one node by NUMA domain, for one job. Amounts are in what the job calls CPUs: threads, or with
 * {@code oneThreadPerCore} cores. Every core counts as near a device whose domain is not known.
 */
final class CorePool {
    /** The free cores of one domain, or of none that is known. */
    private static final class Bank {
        final Topology.@Nullable Domain domain;
        final List<Core> cores = new ArrayList<>();
        long cpus;

        Bank(Topology.@Nullable Domain domain) {
            this.domain = domain;
        }
    }

    /** What has been taken from a bank, and which devices count on it. */
    private static final class Draw {
        final Bank bank;
        int ownGpus;
        int freeGpus;
        int distance;
        int cores;
        long cpus;

        Draw(Bank bank) {
            this.bank = bank;
        }

        boolean hasMore() {
            return cores < bank.cores.size();
        }

        /** If one more core were taken. */
        double coresForEachFreeGpu() {
            return freeGpus == 0 ? Double.POSITIVE_INFINITY : (bank.cores.size() - cores - 1.0) / freeGpus;
        }
    }

    private final Vacancy vacancy;
    private final Resources wanted;
    private final Topology topology;

    /** One for each domain in which the node has cores, free or not. */
    private final List<Bank> banks = new ArrayList<>();

    private final Map<Integer, Optional<Bank>> homes = new HashMap<>();

    CorePool(Vacancy vacancy, Resources wanted) {
        this.vacancy = vacancy;
        this.wanted = wanted;
        this.topology = vacancy.node().topology();
        var byCpu = new HashMap<Integer, Bank>();
        for (Topology.Domain domain : topology.domains()) {
            var bank = new Bank(domain);
            domain.cpus().forEach(cpu -> byCpu.put(cpu, bank));
        }
        var elsewhere = new Bank(null);
        Function<Core, Bank> bankOf = core -> byCpu.getOrDefault(core.cpus().getFirst(), elsewhere);
        vacancy.node().cores().stream().map(bankOf).distinct().forEach(banks::add);
        for (Core core : vacancy.cores()) {
            Bank bank = bankOf.apply(core);
            bank.cores.add(core);
            bank.cpus += size(core);
        }
    }

    /** The free CPUs that are near any of these. */
    long near(List<Device> gpus) {
        return banks.stream()
                .filter(bank ->
                        gpus.stream().anyMatch(gpu -> home(gpu).orElse(bank).equals(bank)))
                .mapToLong(bank -> bank.cpus)
                .sum();
    }

    /** What is missing if each is to have its part of the CPUs nearby, times their number. */
    long shortfall(List<Device> gpus, long cpus) {
        var needs = new HashMap<Bank, Long>();
        gpus.forEach(gpu -> home(gpu).ifPresent(bank -> needs.merge(bank, cpus, Long::sum)));
        return needs.entrySet().stream()
                .mapToLong(need -> Math.max(0, need.getValue() - need.getKey().cpus * gpus.size()))
                .sum();
    }

    /** So many of the candidates, with as many free CPUs near them as can be. */
    List<Device> roomiest(List<Device> candidates, int count) {
        var firstAtHome = new LinkedHashMap<Optional<Bank>, Device>();
        candidates.forEach(gpu -> firstAtHome.putIfAbsent(home(gpu), gpu));
        return Stream.concat(
                        firstAtHome.values().stream().sorted(Comparator.comparingLong(gpu -> -near(List.of(gpu)))),
                        candidates.stream())
                .distinct()
                .limit(count)
                .toList();
    }

    /**
     * In the node's order. The job's GPUs get equal parts from their own domains. Anything more comes from the nearest
     * domains, and among those from where the GPUs that stay free will miss it least.
     */
    List<Integer> take(List<Device> gpus, long cpus) {
        List<Draw> draws = banks.stream().map(bank -> draw(bank, gpus)).toList();
        Comparator<Draw> bestFirst = Comparator.comparingDouble(
                        (Draw draw) -> draw.ownGpus == 0 ? Double.POSITIVE_INFINITY : (double) draw.cpus / draw.ownGpus)
                .thenComparingInt(draw -> draw.distance)
                .thenComparingDouble(draw -> -draw.coresForEachFreeGpu());
        var taken = new BitSet();
        for (long missing = cpus; missing > 0; ) {
            Draw draw = draws.stream().filter(Draw::hasMore).min(bestFirst).orElseThrow();
            long before = draw.cpus;
            for (long helping = Math.min(missing, helping(draw)); draw.cpus - before < helping; ) {
                Core core = draw.bank.cores.get(draw.cores++);
                draw.cpus += size(core);
                taken.set(core.cpus().getFirst());
            }
            missing -= draw.cpus - before;
        }
        return vacancy.cores().stream()
                .filter(core -> taken.get(core.cpus().getFirst()))
                .flatMap(core -> core.cpus().stream())
                .toList();
    }

    /** Away from the job's GPUs, a task's cores stay together if they are no more than half of what is left there. */
    private long helping(Draw draw) {
        int task = wanted.cpusForEachTask();
        return draw.ownGpus == 0 && 2L * task <= draw.bank.cpus - draw.cpus ? task : 1;
    }

    private Draw draw(Bank bank, List<Device> gpus) {
        var draw = new Draw(bank);
        Predicate<Device> isHere = gpu -> home(gpu).filter(bank::equals).isPresent();
        draw.ownGpus = (int) gpus.stream().filter(isHere).count();
        draw.freeGpus = (int) vacancy.devices().stream()
                .filter(isHere.and(gpu -> !gpus.contains(gpu)))
                .count();
        draw.distance = gpus.stream()
                .flatMap(gpu -> home(gpu).stream())
                .distinct()
                .mapToInt(home -> distance(requireNonNull(home.domain), bank))
                .min()
                .orElse(0);
        return draw;
    }

    private Optional<Bank> home(Device gpu) {
        return homes.computeIfAbsent(
                gpu.index(),
                index -> topology.domain(topology.slot(index).domain()).flatMap(this::nearestBank));
    }

    /** Its own, if the node has cores there. None if all are equally far. */
    private Optional<Bank> nearestBank(Topology.Domain from) {
        List<Bank> byDistance = banks.stream()
                .filter(bank -> bank.domain != null)
                .sorted(Comparator.comparingInt(bank -> distance(from, bank)))
                .toList();
        return byDistance.stream()
                .findFirst()
                .filter(first -> distance(from, first) < distance(from, byDistance.getLast()));
    }

    /** Firmware may give the same distance between two domains as within one. */
    private int distance(Topology.Domain from, Bank to) {
        return to.domain == null
                ? Integer.MAX_VALUE
                : from.id() == to.domain.id() ? 0 : topology.distance(from, to.domain);
    }

    private int size(Core core) {
        return wanted.oneThreadPerCore() ? 1 : core.cpus().size();
    }
}

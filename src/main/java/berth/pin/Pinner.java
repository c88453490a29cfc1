package berth.pin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.model.Core;
import berth.model.Device;
import berth.model.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plans from one rank's point of view. The ranks never talk, so whatever decides a cell must be the same for them all,
 * and what the launcher has given a rank is only ever narrowed.
 */
final class Pinner {
    private final NodeView view;
    private final Rank rank;
    private final Map<String, String> environment;
    private final Cell.@Nullable Kind askedKind;
    private final boolean masked;
    private final VisibleDevices visible;
    private final Nearness nearness;
    private final Planner planner;
    private final int ranks;
    private final LauncherBinding binding;
    private final Optional<List<Integer>> peers;

    private final List<Cell> cells;
    private final List<String> notes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    Pinner(NodeView view, Rank rank, Map<String, String> environment, Cell.@Nullable Kind askedKind, boolean masked) {
        this.view = view;
        this.rank = rank;
        this.environment = environment;
        this.askedKind = askedKind;
        this.masked = masked;
        visible = VisibleDevices.of(view, environment, masked);
        nearness = new Nearness(visible.topology());
        planner = new Planner(visible.topology(), view.cores());
        Cell.Kind finest = requireNonNullElse(askedKind, masked ? Cell.Kind.TILE : visible.unit());
        ranks = requireNonNullElse(
                rank.count(), Math.max(1, visible.cells(finest).size()));
        binding = new LauncherBinding(view, rank, ranks, environment);
        peers = rank.count() == null ? Optional.empty() : binding.peers(visible);
        boolean devicesSuffice = peers.map(List::size).orElse(ranks)
                <= visible.cells(Cell.Kind.DEVICE).size();
        cells = visible.cells(askedKind == null && masked && devicesSuffice ? Cell.Kind.DEVICE : finest);
    }

    Pinning decide() {
        notes.addAll(visible.notes());
        if (rank.count() == null && rank.launcher() != null) {
            notes.add(rank.launcher().countVariable() + " is not set, so there is taken to be one rank for each cell.");
        }
        List<Seat> seats =
                binding.hasCores() ? List.of(inOwnCores()) : peers.isPresent() ? List.of(byOwnDevices()) : all();
        List<Pinning.Place> places = seats.stream().map(this::place).toList();
        if (cpuLimit() < Core.cpuCount(view.cores())) {
            notes.add("The job may keep only " + Text.count(cpuLimit(), "CPU") + " busy, which limits the threads.");
        }
        warnOfCells();
        return new Pinning(view, rank, ranks, visible, masked, places, notes, warnings);
    }

    private List<Seat> all() {
        Plan plan = masked ? planner.plan(cells, ranks) : planner.planByRank(cells, ranks);
        notes.addAll(plan.notes());
        return plan.seats();
    }

    /** The launcher's slice is kept whole, since what it left to the other ranks is theirs. */
    private Seat inOwnCores() {
        Launcher launcher = requireNonNull(rank.launcher());
        List<Integer> cpus = Core.cpusOf(view.cores());
        Cell cell = cells.isEmpty() ? null : ownCell();
        String bound = launcher.title() + " has bound rank " + rank.local() + " to " + PlanNotes.named("CPU", cpus);
        notes.add(bound + ", and it stays there.");
        if (cell != null && nearness.isFar(cell.device(), cpus) && hasCoresNear(cell.device())) {
            warnings.add(bound + ", far from its device; to let berth choose, " + launcher.unbinding());
        } else if (launcher != Launcher.SRUN
                && rank.local() == 0
                && 2 * ranks * Core.cpuCount(view.cores()) < binding.launchersCpus()) {
            warnings.add(bound + ", which leaves most cores idle; to let berth choose, " + launcher.unbinding());
        }
        return seat(cell, view.cores());
    }

    /** Unbinding cannot help where Slurm lists all the ranks' cores, and none is nearer. */
    private boolean hasCoresNear(Device device) {
        List<Integer> all =
                binding.everyRanksCpus().stream().flatMap(List::stream).toList();
        return all.isEmpty() || !nearness.isFar(device, all);
    }

    /** The other ranks' devices are out of sight, so the cores are divided in a way that does not depend on them. */
    private Seat byOwnDevices() {
        Cell cell = ownCell();
        List<Device> all = view.devices();
        if (binding.gpusOfStep().equals(Optional.of(all.size())) && all.contains(cell.device())) {
            int each = Math.ceilDiv(ranks, all.size());
            long before = dealt(sharers().size()).stream()
                    .limit(sharers().indexOf(rank.local()))
                    .filter(other -> other.device().equals(cell.device()))
                    .count();
            List<List<Core>> shares = planner.divide(all.stream()
                    .flatMap(device -> Collections.nCopies(each, List.of(device)).stream())
                    .toList());
            notes.add("srun has dealt out the devices, and each has its share of the nearest cores.");
            return seat(cell, shares.get(all.indexOf(cell.device()) * each + (int) before % each));
        }
        notes.add("srun has dealt out the devices, and hides the other ranks', so the cores are divided in order.");
        Seat seat =
                seat(cell, planner.divide(Collections.nCopies(ranks, List.of())).get(rank.local()));
        if (nearness.isFar(cell.device(), seat.cpus()) && !nearness.isFar(cell.device(), Core.cpusOf(view.cores()))) {
            warnings.add("srun has shown rank " + rank.local() + " only its own device, which is far from its cores;"
                    + " to let berth choose, give srun --gpu-bind=none");
        }
        return seat;
    }

    private Cell ownCell() {
        List<Integer> sharers = sharers();
        List<Cell> dealt = dealt(sharers.size());
        List<List<Integer>> cpus = binding.everyRanksCpus();
        if (masked && !cpus.isEmpty()) {
            dealt = nearness.matched(dealt, sharers.stream().map(cpus::get).toList());
        }
        return dealt.get(sharers.indexOf(rank.local() % ranks));
    }

    private List<Integer> sharers() {
        return peers.orElseGet(() -> IntStream.range(0, ranks).boxed().toList());
    }

    /** By the whole node's cores, since the ranks' own differ. */
    private List<Cell> dealt(int count) {
        List<Core> everyCpu = visible.topology().domains().stream()
                .flatMap(domain -> domain.cpus().stream())
                .map(cpu -> new Core(List.of(cpu)))
                .toList();
        return masked ? new CellDealer(nearness, everyCpu).deal(cells, count) : CellDealer.byRank(cells, count);
    }

    private Seat seat(@Nullable Cell cell, List<Core> cores) {
        return new Seat(rank.local(), cell, cores, nearness.memoryFor(Core.cpusOf(cores)));
    }

    private Pinning.Place place(Seat seat) {
        Cell cell = seat.cell();
        // Open MPI binds several ranks to the same socket.
        int sharing = binding.hasCores() ? Math.max(1, ranks * seat.cpus().size() / binding.launchersCpus()) : 1;
        int threads = Math.max(1, Math.min(seat.cores().size() / sharing, cpuLimit() / ranks));
        return cell == null
                ? new Pinning.Place(seat, null, threads, Map.of())
                : new Pinning.Place(
                        seat,
                        visible.topology().slot(cell.device().index()).domain(),
                        threads,
                        masked ? visible.masks(cell) : Map.of());
    }

    /** A quota limits time and not place, and so does a Slurm that counts a job's CPUs without confining it to any. */
    private int cpuLimit() {
        int own = Core.cpuCount(view.cores());
        return Math.min(
                requireNonNullElse(view.cpuQuota(), Integer.MAX_VALUE),
                binding.cpusOfStep().filter(counted -> counted < own).orElse(Integer.MAX_VALUE));
    }

    /** These are the same for every rank, so only the first gives them. */
    private void warnOfCells() {
        if (rank.local() != 0) {
            return;
        }
        if (askedKind != null && cells.isEmpty()) {
            warnings.add("--cell has no effect, since no device is in sight; in a job, ask for some with --gpus");
        } else if (askedKind == Cell.Kind.TILE && cells.stream().allMatch(cell -> cell.tile() == null)) {
            warnings.add("--cell tile gives whole devices here, since none is known to have tiles");
        }
        if (!cells.isEmpty()
                && cells.getFirst().device().maker() == Device.Maker.GAUDI
                && sharers().size() > cells.size()) {
            warnings.add("only one process can open a Gaudi card; start no more ranks than there are cards");
        }
        String selector = environment.getOrDefault("ONEAPI_DEVICE_SELECTOR", "");
        if (masked && visible instanceof LevelZeroDevices && selector.matches(".*:[1-9].*")) {
            warnings.add("ONEAPI_DEVICE_SELECTOR counts within each rank's mask, where it may find nothing; unset it");
        }
    }
}

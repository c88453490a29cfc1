package berth.slurm.binding;

import static java.util.Objects.requireNonNull;

import berth.model.Device;
import berth.model.Share;
import berth.model.Text;
import berth.pin.Cell;
import berth.pin.Nearness;
import berth.pin.Plan;
import berth.pin.Seat;
import berth.schedule.step.StepCores;
import berth.slurm.GpuText;
import berth.slurm.binding.GpuBinding.Closest;
import berth.slurm.binding.GpuBinding.Listed;
import berth.slurm.binding.GpuBinding.None;
import berth.slurm.binding.GpuBinding.PerTask;
import berth.slurm.binding.GpuBinding.Single;
import berth.slurm.binding.GpuBinding.Tile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the GPUs of each of a step's tasks on one node. */
final class GpuBinder {
    private final GpuBinding.Rule rule;
    private final Nearness nearness;
    private final Share share;
    private final List<Device> all;
    private final BindingRemarks remarks;
    /** Empty unless the rule leaves it to the planner which task goes where. */
    private final Plan plan;

    GpuBinder(GpuBinding.Rule rule, StepCores cores, Share share, BindingRemarks remarks) {
        this.all = share.devices();
        this.rule = all.isEmpty() ? new None() : rule;
        this.nearness = new Nearness(cores.topology());
        this.share = share;
        this.remarks = remarks;
        this.plan = switch (this.rule) {
            case Tile _ -> cores.planner().plan(Cell.of(all, Cell.Kind.TILE), share.tasks());
            case Closest _ -> cores.planner().plan(Cell.of(all, Cell.Kind.DEVICE), share.tasks());
            case None _, Single _, PerTask _, Listed _ -> new Plan(List.of(), List.of());
        };
    }

    boolean binds() {
        return !(rule instanceof None);
    }

    /** The GPUs that each task's CPUs should be near. Only for a step that has some. */
    List<List<Device>> preferredGpus() {
        return switch (rule) {
            case None _ -> defaultChoices();
            case Closest _, Tile _ -> forEachTask(task -> List.of(cellOf(task).device()));
            case Single(int tasks) -> forEachTask(task -> List.of(all.get(task / tasks % all.size())));
            case PerTask(int gpus) ->
                forEachTask(task -> orFirst(
                        all.stream().skip((long) task * gpus).limit(gpus).toList(), task));
            case Listed(TaskList places) ->
                forEachTask(task -> orFirst(
                        places.of(task).stream()
                                .filter(place -> place < all.size())
                                .map(all::get)
                                .toList(),
                        task));
        };
    }

    /** What each task sees, given its CPUs, which may have been chosen to be near its {@link #preferredGpus}. */
    List<List<Device>> seenFrom(List<List<Integer>> cpus, boolean nearPreferred) {
        // The notes speak of the plan's cores too, so they are true only while those are kept.
        if (rule instanceof Tile
                && plan.seats().stream().map(Seat::cpus).toList().equals(cpus)) {
            remarks.explain(plan.notes());
        }
        return switch (rule) {
            case None _ -> Collections.nCopies(share.tasks(), all);
            case Closest _ -> closest(cpus);
            case Single(int tasks) -> nearPreferred ? preferredGpus() : oneEach(cpus, tasks);
            case PerTask _, Listed _, Tile _ -> preferredGpus();
        };
    }

    @Nullable
    Integer tileOf(int task) {
        return rule instanceof Tile ? cellOf(task).tile() : null;
    }

    private Cell cellOf(int task) {
        return requireNonNull(plan.seats().get(task).cell());
    }

    /** A program that sees them all takes the GPU, or the tile, at its local rank; or several if there are enough. */
    private List<List<Device>> defaultChoices() {
        if (share.tasks() <= all.size()) {
            return StepCores.evenly(all, share.tasks());
        }
        List<Cell> cells = Cell.of(all, Cell.Kind.TILE);
        return forEachTask(task -> List.of(cells.get(task % cells.size()).device()));
    }

    /** A task that is alone on its node has no one to leave the far ones to. */
    private List<List<Device>> closest(List<List<Integer>> cpus) {
        List<List<Device>> seen =
                share.tasks() == 1 ? List.of(all) : forEachTask(task -> nearness.closest(cpus.get(task), all));
        List<Device> unseen = all.stream()
                .filter(gpu -> seen.stream().noneMatch(own -> own.contains(gpu)))
                .toList();
        if (!unseen.isEmpty()) {
            remarks.warn("--gpu-bind=closest hides GPU %s on %s from every task, since none has its CPUs near; %s"
                    .formatted(GpuText.indices(unseen), share.node(), "--gpu-bind=single:1 uses far GPUs too"));
        }
        return seen;
    }

    /** Each takes its nearest GPU that has room, so that none is left idle for being far. */
    private List<List<Device>> oneEach(List<List<Integer>> cpus, int tasksOnEach) {
        var loads = new HashMap<Device, Integer>();
        var chosen = new ArrayList<List<Device>>();
        for (int task = 0; task < cpus.size(); task++) {
            long full = (task / ((long) tasksOnEach * all.size()) + 1) * tasksOnEach;
            List<Device> open = all.stream()
                    .filter(gpu -> loads.getOrDefault(gpu, 0) < full)
                    .toList();
            Device nearest = nearness.closest(cpus.get(task), open).getFirst();
            loads.merge(nearest, 1, Integer::sum);
            chosen.add(List.of(nearest));
        }
        return chosen;
    }

    /** As on Slurm, a task whose rule names none of the step's GPUs gets the first. */
    private List<Device> orFirst(List<Device> named, int task) {
        if (!named.isEmpty()) {
            return named;
        }
        remarks.warn("--gpu-bind names none of the step's %s on %s for task %d there, so each such task gets the first"
                .formatted(Text.count(all.size(), "GPU"), share.node(), task));
        return all.subList(0, 1);
    }

    private List<List<Device>> forEachTask(IntFunction<List<Device>> devices) {
        return IntStream.range(0, share.tasks()).mapToObj(devices).toList();
    }
}

package berth.sweep;

import berth.engine.Lineage;
import berth.engine.Order;
import berth.engine.Recipe;
import berth.model.Caller;
import berth.model.Fuse;
import berth.model.Indices;
import berth.model.Memory;
import berth.model.Problem;
import berth.slurm.IndexLists;
import berth.slurm.option.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that one {@code berth run} is to queue, as the user would have written them.
 *
 * @param parts one, unless a sweep is split into several arrays
 * @param snapshot the size that a snapshot may have; null for none
 * @param again whether it repeats an earlier job
 */
public record Plan(List<Part> parts, @Nullable Memory snapshot, boolean again) {
    /** {@code slice} is null unless its tasks are the commands of a list. */
    public record Part(Order order, Lineage.@Nullable Slice slice) {
        /** Empty for a lone job, and for indices that the target is to refuse. */
        Optional<Indices> tasks() {
            return order.inForce().value("array").flatMap(array -> IndexLists.parse(indicesOf(array)));
        }

        /** "%4", or nothing. */
        String throttle() {
            String array = order.inForce().value("array").orElse("");
            return array.substring(indicesOf(array).length());
        }

        Part withTasks(Indices tasks) {
            return new Part(order.withOptions(List.of("--array=" + tasks + throttle())), slice);
        }
    }

    public Plan {
        parts = List.copyOf(parts);
    }

    public static Plan of(Order order) {
        return new Plan(List.of(new Part(order, null)), null, false);
    }

    /** A task for each command, in as few arrays as the target allows. */
    public static Plan ofEach(CommandList list, Arguments options, Caller caller, ArrayLimits limits) {
        List<Part> parts = list.slices(limits.longestArray()).stream()
                .map(slice -> {
                    var recipe = new Recipe(
                            list.name(), list.script(slice), List.of(), List.of(), caller.folder(), List.of());
                    var part = new Part(recipe.again(UUID.randomUUID().toString(), caller, options), slice);
                    if (!indicesOf(part.order.inForce().value("array").orElse(""))
                            .isEmpty()) {
                        throw new Problem(
                                "--each numbers the tasks itself, so --array takes only a limit on those that run at once, as in --array=%4");
                    }
                    return part.withTasks(new Indices(List.of(new Indices.Range(1, slice.size(), 1))));
                })
                .toList();
        return new Plan(parts, null, false);
    }

    public Plan withSnapshot(@Nullable Memory limit) {
        return new Plan(parts, limit, again);
    }

    /** With a {@link Fuse} on each array, if there are tasks beyond the first for it to hold. */
    public Plan fused() {
        if (tasks() <= Fuse.TASKS) {
            return this;
        }
        var fused = new ArrayList<Part>();
        int wanted = Fuse.TASKS;
        for (Part part : parts) {
            int[] early = part.tasks().stream()
                    .flatMapToInt(Indices::stream)
                    .limit(wanted)
                    .toArray();
            wanted -= early.length;
            var fuse = new Fuse(first().key(), early.length == 0 ? -1 : early[early.length - 1], 0);
            fused.add(new Part(part.order.withFuse(fuse), part.slice));
        }
        return new Plan(fused, snapshot, again);
    }

    /** Its options are those of all. */
    public Order first() {
        return parts.getFirst().order;
    }

    int tasks() {
        return parts.stream()
                .mapToInt(part -> part.tasks().map(Indices::size).orElse(1))
                .sum();
    }

    /** The value of --array without its throttle. */
    static String indicesOf(String array) {
        return array.replaceFirst("%\\d*$", "");
    }
}

package berth.sweep;

import berth.engine.Engine;
import berth.engine.Lineage;
import berth.engine.Order;
import berth.engine.Receipt;
import berth.engine.Recipe;
import berth.engine.Unreachable;
import berth.engine.Venue;
import berth.model.JobRef;
import berth.model.Problem;
import berth.sweep.tree.LiveTree;
import berth.sweep.tree.SnapshotCleaner;
import berth.sweep.tree.SnapshotLimit;
import berth.sweep.tree.TreeCopy;
import berth.sweep.tree.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Queues a plan, all of it or none. Several arrays are queued held and then released, so no task starts before the last
 * array is accepted.
 */
public final class Launcher {
    /** {@code notes} say what berth and the target chose for the jobs. */
    public record Launched(JobSet jobs, List<String> notes) {}

    private final Plan plan;
    private final Venue venue;
    private final Venue here;
    private final ArrayLimits limits;
    private final Consumer<String> warnings;
    private final Engine engine;
    private final List<JobRef> queued = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> told = new HashSet<>();
    private @Nullable Lineage lineage;

    /** {@code here} has the files and variables of the machine that the user is at. */
    public Launcher(Plan plan, Venue venue, Venue here, ArrayLimits limits, Consumer<String> warnings) {
        this.plan = plan;
        this.venue = venue;
        this.here = here;
        this.limits = limits;
        this.warnings = warnings.andThen(told::add);
        this.engine = venue.engine();
    }

    public Launched launch() {
        Workspace workspace = workspace();
        try {
            plan.parts().forEach(part -> submit(part, workspace));
            jobs().keepList();
        } catch (Problem refusal) {
            throw undone(refusal, workspace);
        }
        try {
            workspace.queued(queued.stream().map(JobRef::id).toList());
        } catch (Problem failure) {
            warnings.accept("berth will not remove the job's snapshot: " + failure.getMessage());
        }
        if (isSplit()) {
            release();
        }
        return new Launched(jobs(), List.copyOf(notes));
    }

    private Workspace workspace() {
        Order first = plan.first();
        String folder = first.caller().absolute(first.inForce().name("chdir").orElse("."));
        return plan.snapshot() == null
                ? LiveTree.around(folder, venue, here, first, warnings)
                : TreeCopy.take(
                        folder,
                        venue,
                        here,
                        first,
                        new SnapshotLimit(plan.snapshot(), plan.again(), warnings),
                        new SnapshotCleaner(venue, warnings));
    }

    private void submit(Plan.Part part, Workspace workspace) {
        Order order = prepared(part, workspace);
        if (isSplit()) {
            order = order.withOptions(holdOptions(part));
        }
        // The first has drawn all the warnings that the options deserve.
        Receipt receipt = engine.submit(queued.isEmpty() ? order : order.asChecked());
        if (queued.isEmpty()) {
            receipt.warnings().forEach(warnings);
            notes.addAll(receipt.notes());
        }
        queued.add(JobRef.of(receipt.job()));
    }

    /** The order as it is to run, with what the user wrote as its recipe. */
    private Order prepared(Plan.Part part, Workspace workspace) {
        Order order = part.order();
        if (workspace.equals(Workspace.PLAIN) && part.slice() == null) {
            return order;
        }
        Optional<Order> scripted = order.asScript(venue.host());
        if (scripted.isEmpty()) {
            if (plan.snapshot() != null) {
                throw new Problem("--snapshot needs one script that berth can read, or one command");
            }
            return order;
        }
        Optional<String> rewritten = workspace.scriptFor(scripted.get());
        // A command stays one, for the target to check.
        Order running = rewritten
                .map((order.given().afterDashes() ? order : scripted.get())::withScript)
                .orElse(order);
        lineage = new Lineage(
                plan.first().key(),
                plan.parts().size(),
                part.slice(),
                workspace.tree(rewritten.isPresent()).orElse(null),
                workspace.copy().orElse(null));
        return running.withRecipe(Recipe.of(scripted.get()).withLineage(lineage));
    }

    /** A throttle holds for one array, so under one each array waits for the one before. */
    private List<String> holdOptions(Plan.Part part) {
        if (queued.isEmpty() || !part.throttle().matches("%0*[1-9]\\d*")) {
            return List.of("--hold");
        }
        Optional<String> own = part.order().inForce().name("dependency");
        if (own.filter(list -> list.contains("?")).isPresent()) {
            throw new Problem(
                    "a split sweep cannot have both a limit on the tasks that run at once and a --dependency with \"?\"; leave one out");
        }
        return List.of(
                "--hold", "--dependency=" + own.map(list -> list + ",").orElse("") + "afterany:" + queued.getLast());
    }

    private void release() {
        String cause = plan.again() ? "come from several arrays" : "are too many for one array here";
        notes.add("the sweep's %d tasks %s, so they are in %d: %s"
                .formatted(plan.tasks(), cause, queued.size(), jobs().ids(", ")));
        try {
            if (!plan.first().inForce().has("hold")) {
                engine.releaseAll(queued);
            }
        } catch (Problem failure) {
            throw new Problem(failure.getMessage()
                    + "\nthe sweep is queued, and partly held; to start it: scontrol release " + jobs());
        }
    }

    /** Cancels what has been queued, and returns the error to give. */
    private Problem undone(Problem refusal, Workspace workspace) {
        try {
            jobs().cancel();
        } catch (Problem failure) {
            return new Problem(refusal.getMessage() + "\npart of the sweep is left held; to remove it: scancel "
                    + jobs().ids(" "));
        }
        if (!(refusal instanceof Unreachable)) {
            workspace.abandon();
        }
        Problem explained = limits.explained(refusal, plan.first().inForce());
        return queued.isEmpty()
                ? explained
                : new Problem(
                        explained.getMessage() + "\nno task has started, and the sweep's other arrays are cancelled");
    }

    private boolean isSplit() {
        return plan.parts().size() > 1;
    }

    private JobSet jobs() {
        return new JobSet(venue, queued, lineage, told);
    }
}

package berth.sweep;

import static java.util.Objects.requireNonNull;

import berth.engine.Engine;
import berth.engine.Layout;
import berth.model.Indices;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Quota;
import berth.model.Refusal;
import berth.model.Text;
import berth.schedule.Access;
import berth.slurm.option.Arguments;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How many tasks the target takes, in one array and in its queue. */
public final class ArrayLimits {
    /** Where the target does not tell: Slurm's default, from index 1. */
    private static final int USUAL_LONGEST_ARRAY = 1000;

    private static final int MOST_ARRAYS = 100;
    private static final String WAY_OUT = "\nrun it in parts, or let each task do more";

    private final Engine engine;
    private boolean asked;
    private @Nullable Layout layout;

    public ArrayLimits(Engine engine) {
        this.engine = engine;
    }

    int longestArray() {
        int longest =
                layout().map(known -> known.site().policy().maxArraySize() - 1).orElse(USUAL_LONGEST_ARRAY);
        if (longest < 1) {
            throw new Problem("this target allows no arrays, so it cannot run a task for each line");
        }
        return longest;
    }

    /** Refuses what an empty queue could not take. A real Slurm would name no figure, or keep trying for minutes. */
    public void check(Plan plan) {
        int tasks = plan.tasks();
        if (plan.parts().getFirst().tasks().isEmpty()) {
            return;
        }
        if (plan.parts().size() > MOST_ARRAYS) {
            throw new Problem(
                    "an array has at most %s here, so the sweep's %d would need %d arrays, and berth makes at most %d%s"
                            .formatted(
                                    Text.count(longestArray(), "task"),
                                    tasks,
                                    plan.parts().size(),
                                    MOST_ARRAYS,
                                    WAY_OUT));
        }
        int highest = plan.parts().stream()
                .flatMap(part -> part.tasks().stream())
                .mapToInt(Indices::last)
                .max()
                .orElse(0);
        layout().map(known -> known.site().policy().maxArraySize() - 1)
                .filter(most -> highest > most)
                .ifPresent(most -> {
                    throw new Problem("an array's indices go up to " + most
                            + " here; berth run --each splits a longer list of commands");
                });
        quota(plan.first().inForce()).filter(quota -> tasks > most(quota)).ifPresent(quota -> {
            throw new Problem(allowance(quota) + ", and the sweep has " + tasks + " tasks" + WAY_OUT);
        });
        engine.queueCapacity().ifPresent(most -> {
            if (tasks >= most) {
                throw new Problem("the queue is full at %d jobs, everyone's together, and the sweep has %d tasks%s"
                        .formatted(most, tasks, WAY_OUT));
            }
        });
    }

    /** Adds the figure where a real Slurm names only the limit, which jobs that are queued already have used up. */
    Problem explained(Problem refusal, Arguments options) {
        return refusal.getMessage().matches("(?s).*(Max|Grp)Submit.*")
                ? quota(options)
                        .map(quota -> new Problem(
                                refusal.getMessage() + "\n" + allowance(quota) + ", with those that are there already"))
                        .orElse(refusal)
                : refusal;
    }

    private Optional<Quota> quota(Arguments options) {
        Queueing asked = Queueing.PLAIN
                .withAccount(options.name("account").orElse(null))
                .withQos(options.name("qos").orElse(null));
        try {
            return layout().flatMap(known ->
                    Access.of(asked, known.user(), known.site().policy()).fewestSubmitted());
        } catch (Refusal forTheTargetToTell) {
            return Optional.empty();
        }
    }

    private static int most(Quota quota) {
        return requireNonNull(quota.limits().maxSubmitted());
    }

    private static String allowance(Quota quota) {
        return quota.allows(Text.count(most(quota), "job")) + " in the queue";
    }

    private Optional<Layout> layout() {
        if (!asked) {
            layout = engine.layout().orElse(null);
            asked = true;
        }
        return Optional.ofNullable(layout);
    }
}

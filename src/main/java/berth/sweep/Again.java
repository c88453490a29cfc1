package berth.sweep;

import berth.engine.Host;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Lineage;
import berth.engine.Piece;
import berth.engine.Recipe;
import berth.engine.Venue;
import berth.model.Indices;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.BatchScript;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Plans {@code --again}: the same script, arguments, options and folder, or only the tasks that did not complete. */
public final class Again {
    private final Venue venue;
    private final Arguments more;
    private final boolean onlyFailed;
    private final Consumer<String> warnings;
    private int unfinished;
    private int unknown;

    /** {@code more} are the options to put on top. */
    public Again(Venue venue, Arguments more, boolean onlyFailed, Consumer<String> warnings) {
        this.venue = venue;
        this.more = more;
        this.onlyFailed = onlyFailed;
        this.warnings = warnings;
    }

    /** Puts a mended list in place of the job's. Tasks are matched by their place in it. */
    public static UnaryOperator<Recipe> withList(CommandList list) {
        return recipe -> {
            Lineage.Slice slice = sliceOf(recipe)
                    .orElseThrow(() ->
                            new Problem("the job did not come from a list of commands, so --each cannot mend it"));
            if (slice.total() != list.commands().size()) {
                throw new Problem(
                        "the job's list had %s, and %s has %d, so they cannot be matched; mend lines in place, and make one that is not wanted `true`"
                                .formatted(
                                        Text.count(slice.total(), "command"),
                                        Text.shownWord(list.name()),
                                        list.commands().size()));
            }
            return recipe.withName(list.name()).withScript(list.script(slice));
        };
    }

    /** Puts a mended script in place of the job's. With no arguments it keeps the job's. */
    public static UnaryOperator<Recipe> withScript(Recipe mended) {
        return recipe -> {
            if (sliceOf(recipe).isPresent()) {
                throw new Problem("the job came from a list of commands; name the mended list with --each");
            }
            boolean keeps = mended.arguments().isEmpty() && !recipe.script().equals(BatchScript.RUNS_ITS_ARGUMENTS);
            return recipe.withName(mended.name())
                    .withScript(mended.script())
                    .withArguments(keeps ? recipe.arguments() : mended.arguments());
        };
    }

    /** Empty if only what failed is wanted, and all has completed. {@code mending} is null to keep the script. */
    public Optional<Plan> plan(JobRef job, @Nullable UnaryOperator<Recipe> mending) {
        List<JobRef> jobs = JobSet.around(job, venue, warnings).parts();
        List<Recipe> recipes =
                jobs.stream().map(part -> venue.engine().recipe(part.id())).toList();
        String folder = recipes.getFirst().folder();
        if (venue.host().inspect(folder).kind() != Host.Status.Kind.FOLDER) {
            throw new Problem("job " + job + " was submitted from " + Text.shownWord(folder)
                    + ", which is gone or cannot be entered; put it back, or submit the script anew");
        }
        recipes.getFirst().doubts().forEach(warnings);
        var parts = new ArrayList<Plan.Part>();
        for (int i = 0; i < jobs.size(); i++) {
            Recipe recipe = recipes.get(i);
            part(jobs.get(i), recipe, mending == null ? recipe : mending.apply(recipe))
                    .ifPresent(parts::add);
        }
        if (parts.isEmpty() && unfinished > 0) {
            throw new Problem(
                    "nothing of job " + job + " has failed yet, and it has not ended; wait for it, or cancel it first");
        }
        if (unfinished > 0) {
            warnings.accept("left out: " + Text.count(unfinished, "task")
                    + " still in the queue; to include any, cancel it first");
        }
        if (unknown > 0) {
            warnings.accept("included: " + Text.count(unknown, "task")
                    + " of which the target has no record, and which may have completed");
        }
        if (mending == null && !parts.isEmpty()) {
            warnIfEdited(job, recipes);
        }
        Lineage lineage = recipes.getFirst().lineage();
        return parts.isEmpty()
                ? Optional.empty()
                : Optional.of(new Plan(
                        parts,
                        lineage == null || lineage.copy() == null
                                ? null
                                : lineage.copy().limit(),
                        true));
    }

    private Optional<Plan.Part> part(JobRef job, Recipe recorded, Recipe recipe) {
        var part = new Plan.Part(
                recipe.again(UUID.randomUUID().toString(), venue.caller(), more),
                sliceOf(recipe).orElse(null));
        if (more.value("array")
                .filter(array -> !Plan.indicesOf(array).isEmpty())
                .isPresent()) {
            if (onlyFailed || job.tasks() != null || part.slice() != null) {
                throw new Problem(
                        "the tasks are chosen already, so --array takes only a limit such as %4; to name some, write --again "
                                + job.id() + "_[1-5]");
            }
            return Optional.of(part);
        }
        Optional<Indices> own = new Plan.Part(recorded.again("", venue.caller(), Arguments.NONE), null).tasks();
        if (own.isEmpty()) {
            if (job.tasks() != null) {
                throw new Problem("job " + job.id() + " is no array; give " + job.id());
            }
            return Optional.of(part).filter(_ -> !onlyFailed || hasFailed(job));
        }
        Indices named = named(job, own.get());
        Indices wanted = onlyFailed ? failed(job, named) : named;
        return wanted.isEmpty() ? Optional.empty() : Optional.of(part.withTasks(wanted));
    }

    /** A task also has an id of its own, which names it alone. */
    private Indices named(JobRef job, Indices all) {
        Indices named = job.tasks() != null
                ? all.and(job.tasks())
                : page(job, 0, 1).jobs().stream()
                        .map(JobPage.Entry::ref)
                        .filter(task -> !task.id().equals(job.id()))
                        .flatMap(task -> Optional.ofNullable(task.tasks()).stream())
                        .findFirst()
                        .orElse(all);
        if (named.isEmpty()) {
            throw new Problem("there is no task " + job + "; the array has " + all);
        }
        return named;
    }

    private boolean hasFailed(JobRef job) {
        List<JobPage.Entry> found = page(job, 0, 1).jobs();
        unknown += found.isEmpty() ? 1 : 0;
        return found.stream().allMatch(entry -> hasFailed(entry, 1));
    }

    private Indices failed(JobRef job, Indices named) {
        var known = new BitSet();
        var passedOver = new BitSet();
        JobPage page;
        int offset = 0;
        do {
            page = page(job, offset, JobQuery.LARGEST_PAGE);
            for (JobPage.Entry entry : page.jobs()) {
                Indices tasks = entry.ref().tasks();
                if (tasks != null) {
                    tasks.stream().forEach(known::set);
                    if (!hasFailed(entry, tasks.and(named).size())) {
                        tasks.stream().forEach(passedOver::set);
                    }
                }
            }
            offset += JobQuery.LARGEST_PAGE;
        } while (offset < page.total());
        unknown += named.without(Indices.of(known)).size();
        return named.without(Indices.of(passedOver));
    }

    /** What has not ended is counted, and not queued a second time. */
    private boolean hasFailed(JobPage.Entry entry, int tasks) {
        boolean ended = entry.status().end() != null;
        unfinished += ended ? 0 : tasks;
        return ended && entry.status().state() != JobState.COMPLETED;
    }

    private JobPage page(JobRef job, int offset, int limit) {
        return venue.engine()
                .jobs(JobQuery.LATEST
                        .withJob(job)
                        .withDescending(false)
                        .withOffset(offset)
                        .withLimit(limit));
    }

    /** Whoever has mended the script expects the mended one to run. */
    private void warnIfEdited(JobRef job, List<Recipe> recipes) {
        Recipe first = recipes.getFirst();
        boolean listed = sliceOf(first).isPresent();
        Piece now = venue.host()
                .piece(
                        PathNames.resolve(first.folder(), first.name()),
                        0,
                        listed ? CommandList.LARGEST_BYTES : BatchScript.LARGEST_BYTES);
        if (now.isOfSameVersionAs(Piece.NONE) || first.script().equals(BatchScript.RUNS_ITS_ARGUMENTS)) {
            return;
        }
        if (listed
                ? !hasSameCommands(now.bytes(), recipes)
                : !Text.decode(now.bytes()).equals(first.script())) {
            warnings.accept(
                    "%1$s differs from what job %2$s had, which is what runs again; to use it as it is now: --again %2$s%3$s %4$s%1$s"
                            .formatted(
                                    Text.shownWord(first.name()),
                                    job,
                                    onlyFailed ? " --failed" : "",
                                    listed ? "--each " : ""));
        }
    }

    private static boolean hasSameCommands(byte[] file, List<Recipe> recipes) {
        try {
            UnaryOperator<Recipe> mending =
                    withList(CommandList.read(recipes.getFirst().name(), file));
            return recipes.stream().allMatch(recipe -> mending.apply(recipe).equals(recipe));
        } catch (Problem noSuchList) {
            return false;
        }
    }

    private static Optional<Lineage.Slice> sliceOf(Recipe recipe) {
        return Optional.ofNullable(recipe.lineage()).map(Lineage::slice);
    }
}

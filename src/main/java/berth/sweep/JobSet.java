package berth.sweep;

import static java.util.stream.Collectors.joining;

import berth.engine.Engine;
import berth.engine.JobStatus;
import berth.engine.Lineage;
import berth.engine.Standing;
import berth.engine.Venue;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.sweep.tree.SnapshotCleaner;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one {@code berth run} queued: a job or an array, or the arrays of a sweep that was split, treated as one. */
public final class JobSet {
    private static final int LARGEST_LIST = 1 << 16;

    private final Venue venue;
    private final Engine engine;
    private final List<JobRef> parts;
    private final @Nullable Lineage lineage;
    private final Set<String> told;
    private final Map<JobRef, Standing> seen = new HashMap<>();

    /** {@code told} are the warnings that its submit gave, which its end need not repeat. */
    JobSet(Venue venue, List<JobRef> parts, @Nullable Lineage lineage, Set<String> told) {

        this.venue = venue;
        this.engine = venue.engine();
        this.parts = List.copyOf(parts);
        this.lineage = lineage;
        this.told = Set.copyOf(told);
    }

    /** Any array of a split sweep stands for all. Tasks stand for themselves. */
    public static JobSet around(JobRef job, Venue venue, Consumer<String> warnings) {
        Lineage lineage = lineageOf(job.id(), venue.engine()).orElse(null);
        if (lineage == null || lineage.jobs() == 1 || job.tasks() != null) {
            return new JobSet(venue, List.of(job), lineage, Set.of());
        }
        List<JobRef> all = listOf(lineage, venue).stream()
                .flatMap(file -> Text.decode(
                                venue.host().piece(file, 0, LARGEST_LIST).bytes())
                        .lines())
                .flatMap(id -> JobRefs.parse(id).stream())
                .toList();
        if (all.isEmpty()) {
            warnings.accept("job " + job + " is one of a sweep's " + lineage.jobs()
                    + " arrays, but their list is gone; name each in turn");
        }
        return new JobSet(venue, all.contains(job) ? all : List.of(job), lineage, Set.of());
    }

    /** For a command that shows one array: how all stand, if it is of a split sweep. */
    public static Optional<String> noteOnSplit(JobRef job, Venue venue, Consumer<String> warnings) {
        try {
            JobSet sweep = around(job, venue, warnings);
            return sweep.parts.size() == 1
                    ? Optional.empty()
                    : Optional.of("that is only array %s of a sweep that is in %d; name another to see it\n%s"
                            .formatted(
                                    job,
                                    sweep.parts.size(),
                                    sweep.parts.stream().map(sweep::tally).collect(joining("\n"))));
        } catch (Problem failure) {
            warnings.accept("cannot tell of the sweep's other arrays: " + failure.getMessage());
            return Optional.empty();
        }
    }

    private String tally(JobRef part) {
        var progress = new ArrayProgress();
        progress.add(engine.watch(part, null));
        return "array " + part + ": " + progress.inWords(_ -> true);
    }

    private static Optional<Lineage> lineageOf(JobId job, Engine engine) {
        try {
            return engine.lineage(job);
        } catch (Problem forTheNextQuestionToTell) {
            return Optional.empty();
        }
    }

    /** An array's recipe is written before the later ones have ids, so the ids are kept in a file. */
    void keepList() {
        if (lineage != null && parts.size() > 1) {
            String file = listOf(lineage, venue)
                    .orElseThrow(
                            () -> new Problem("a split sweep needs a home folder to list its arrays in; set HOME"));
            try {
                venue.host().write(file, Text.encode(ids("\n") + "\n"));
            } catch (IOException failure) {
                throw new Problem(
                        "cannot list the sweep's arrays in " + Text.shownWord(file) + ": " + failure.getMessage());
            }
        }
    }

    private static Optional<String> listOf(Lineage lineage, Venue venue) {
        return venue.caller().stateFolder().map(own -> own + "/sweeps/" + lineage.key());
    }

    public List<JobRef> parts() {
        return parts;
    }

    /** As {@link Engine#watch}: each look but the first waits for news, once for all parts. One thread at a time. */
    public Standing watch() {
        boolean rested = false;
        var jobs = new ArrayList<JobStatus>();
        for (JobRef part : parts) {
            Standing now = seen.get(part);
            if (now == null || !now.isOver()) {
                now = engine.watch(part, rested ? null : now);
                rested = true;
                seen.put(part, now);
            }
            if (parts.size() == 1) {
                return now;
            }
            jobs.addAll(now.jobs());
        }
        return new Standing(Instant.now(), true, jobs);
    }

    /** The last first, since its end could let the next one start. */
    public void cancel() {
        parts.reversed().forEach(engine::cancel);
    }

    public void hold() {
        parts.reversed().forEach(engine::hold);
    }

    /** The command of a task, such as "12_3", if that came from a list. */
    public Optional<CommandList.Command> commandOf(String task) {
        try {
            return JobRefs.parse(task)
                    .filter(_ -> lineage != null && lineage.slice() != null)
                    .flatMap(ref -> Optional.ofNullable(ref.tasks())
                            .flatMap(index -> CommandList.commandOf(
                                    engine.recipe(ref.id()).script(), index.first())));
        } catch (Problem notToBeHad) {
            return Optional.empty();
        }
    }

    /** Removes its snapshot if all has ended, and those of the project's other ended jobs. */
    public void cleanUp(Consumer<String> warnings) {
        if (lineage != null && lineage.copy() != null && seen.values().stream().allMatch(Standing::isOver)) {
            try {
                new SnapshotCleaner(venue, warning -> {
                            if (!told.contains(warning)) {
                                warnings.accept(warning);
                            }
                        })
                        .clean(PathNames.folderOf(lineage.copy().folder()));
            } catch (Problem failure) {
                warnings.accept("the job's snapshot stays for now: " + failure.getMessage());
            }
        }
    }

    public String ids(String between) {
        return parts.stream().map(JobRef::toString).collect(joining(between));
    }

    @Override
    public String toString() {
        return ids(",");
    }
}

package berth.sweep.tree;

import static java.util.stream.Collectors.toSet;

import berth.engine.Engine;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Venue;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.PathNames;
import berth.model.Problem;
import berth.model.Text;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Removes a snapshot once the target has said that all its jobs have ended, and every result is in the project. In any
 * doubt the snapshot stays: it may be another target's, or another user's.
 */
public record SnapshotCleaner(Venue venue, Consumer<String> warnings) {
    private static final int LARGEST_LIST = 1 << 16;

    /** Cleans a project's folder of snapshots, and says whether it removed any. */
    public boolean clean(String snapshots) {
        List<String> lists = venue.host().list(snapshots).stream()
                .map(key -> snapshots + "/" + key + "/" + TreeCopy.JOBS)
                .toList();
        Map<String, byte[]> jobs = lists.isEmpty() ? Map.of() : venue.host().readAll(lists, LARGEST_LIST);
        if (jobs.isEmpty()) {
            return false;
        }
        JobPage unfinished = venue.engine()
                .jobs(JobQuery.LATEST
                        .withUser(venue.host().user().name())
                        .withStates(Stream.of(JobState.values())
                                .filter(state -> !state.isFinal())
                                .collect(toSet()))
                        .withLimit(JobQuery.LARGEST_PAGE));
        boolean removed = false;
        for (Map.Entry<String, byte[]> list : jobs.entrySet()) {
            String folder = PathNames.folderOf(list.getKey());
            List<JobId> ids = Text.decode(list.getValue())
                    .lines()
                    .flatMap(id -> JobId.parse(id).stream())
                    .toList();
            removed |= !isInUse(folder, ids, unfinished) && haveEnded(folder, ids) && remove(folder);
        }
        return removed;
    }

    /** One of its jobs may have submitted another, which starts in the copy. */
    private static boolean isInUse(String folder, List<JobId> ids, JobPage unfinished) {
        return unfinished.total() > unfinished.jobs().size()
                || unfinished.jobs().stream()
                        .anyMatch(job ->
                                ids.contains(job.ref().id()) || job.folder().startsWith(folder + "/"));
    }

    private boolean haveEnded(String folder, List<JobId> ids) {
        Engine engine = venue.engine();
        try {
            return !ids.isEmpty()
                    && ids.stream()
                            .allMatch(id -> isOwn(id)
                                    && engine.lineage(id)
                                            .filter(own -> own.key().equals(PathNames.nameOf(folder)))
                                            .isPresent()
                                    && engine.watch(JobRef.of(id), null).isOver());
        } catch (Problem unknownHere) {
            return false;
        }
    }

    /** An administrator can read anyone's recipe, and must never run a keeper that another user wrote. */
    private boolean isOwn(JobId id) {
        return venue.engine().jobs(JobQuery.LATEST.withJob(JobRef.of(id)).withLimit(1)).jobs().stream()
                .anyMatch(job -> job.user().equals(venue.host().user().name()));
    }

    private boolean remove(String folder) {
        try {
            TreeCopy.runKeeper(venue, folder, "remove")
                    .lines()
                    .map(Text::printable)
                    .forEach(warnings);
            return true;
        } catch (Problem failure) {
            warnings.accept(
                    "the snapshot " + Text.shownWord(folder) + " stays, since it holds files that the project lacks\n"
                            + failure.getMessage().replace("berth: ", "")
                            + "\nthe next run with --snapshot tries again; to give those files up: rm -rf "
                            + Text.shownWord(folder));
            return false;
        }
    }
}

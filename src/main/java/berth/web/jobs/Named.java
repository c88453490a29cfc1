package berth.web.jobs;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Recipe;
import berth.model.JobRef;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.web.Lookout;
import berth.web.Missing;
import io.javalin.http.Context;
import java.util.List;
import java.util.stream.Stream;

/**
 * The job, task or array that an address names.
 *
 * @param entries one, unless it is an array. Of a large one, those that have not ended come first
 * @param total how many entries there are in all
 */
public record Named(JobRef ref, boolean isArray, List<JobPage.Entry> entries, long total) {
    static Named in(Context request, Lookout lookout) {
        return of(request.pathParam("job"), lookout);
    }

    public static Named of(String id, Lookout lookout) {
        JobRef ref = JobRefs.parse(id)
                .orElseThrow(() -> new Missing(Text.shownWord(id) + " is not the id of a job, such as 12 or 12_3"));
        JobPage page = lookout.jobs(
                JobQuery.LATEST.withJob(ref).withSort(JobQuery.Sort.STATE).withDescending(false));
        if (page.jobs().isEmpty()) {
            throw new Missing("there is no job " + ref + " on this target, or it is no longer on record");
        }
        JobRef first = page.jobs().getFirst().ref();
        if (ref.tasks() != null) {
            return new Named(ref, ref.tasks().size() > 1, page.jobs(), page.total());
        }
        // A task also has an id of its own.
        boolean isArray = first.tasks() != null && first.id().equals(ref.id());
        return new Named(isArray ? ref : first, isArray, page.jobs(), page.total());
    }

    public JobPage.Entry first() {
        return entries.getFirst();
    }

    boolean isOver() {
        return entries.stream().allMatch(job -> job.status().state().isFinal());
    }

    /** For these tasks alone, if it names some. */
    public Recipe recipe(Lookout lookout) {
        Recipe whole = lookout.look(List.of(Recipe.class, ref.id()), engine -> engine.recipe(ref.id()));
        return ref.tasks() == null
                ? whole
                : whole.withOptions(Stream.concat(whole.options().stream(), Stream.of("--array=" + ref.tasks()))
                        .toList());
    }
}

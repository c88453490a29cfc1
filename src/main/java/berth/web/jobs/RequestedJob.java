package berth.web.jobs;

import berth.advice.why.Postmortem;
import berth.engine.Engine;
import berth.engine.Explanation;
import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.Piece;
import berth.engine.Recipe;
import berth.model.JobRef;
import berth.model.Text;
import berth.slurm.JobRefs;
import berth.web.CachedTarget;
import berth.web.NotFound;
import io.javalin.http.Context;
import java.util.List;
import java.util.stream.Stream;

/**
 * The job, task or array that an address names.
 *
 * @param entries one, unless it is an array. Of a large one, those that have not ended come first
 * @param total how many entries there are in all
 */
public record RequestedJob(JobRef ref, boolean isArray, List<JobPage.Entry> entries, long total) {
    static RequestedJob in(Context request, CachedTarget target) {
        return of(request.pathParam("job"), target);
    }

    public static RequestedJob of(String id, CachedTarget target) {
        JobRef ref = JobRefs.parse(id)
                .orElseThrow(() ->
                        new NotFound("no job has the id " + Text.shownWord(id) + "; give one such as 12 or 12_3"));
        JobPage page = target.jobs(
                JobQuery.LATEST.withJob(ref).withSort(JobQuery.Sort.STATE).withDescending(false));
        if (page.jobs().isEmpty()) {
            throw new NotFound("there is no job " + ref + " on this target, or it is no longer on record");
        }
        JobRef first = page.jobs().getFirst().ref();
        if (ref.tasks() != null) {
            return new RequestedJob(ref, ref.tasks().size() > 1, page.jobs(), page.total());
        }
        // A task also has an id of its own.
        boolean isArray = first.tasks() != null && first.id().equals(ref.id());
        return new RequestedJob(isArray ? ref : first, isArray, page.jobs(), page.total());
    }

    public JobPage.Entry first() {
        return entries.getFirst();
    }

    public boolean isOwn(CachedTarget target) {
        return first().user().equals(target.user());
    }

    /** Another user's output is not read for it. */
    public Postmortem postmortem(CachedTarget target) {
        Engine engine = target.venue().engine();
        return Postmortem.of(
                engine.why(new Explanation.Query(ref, target.zone().getId())),
                isOwn(target) ? engine::output : (_, _, _) -> Piece.NONE);
    }

    public boolean isOver() {
        return entries.stream().allMatch(job -> job.status().state().isFinal());
    }

    /** For these tasks alone, if it names some. */
    public Recipe recipe(CachedTarget target) {
        Recipe whole = target.cached(List.of(Recipe.class, ref.id()), engine -> engine.recipe(ref.id()));
        return ref.tasks() == null
                ? whole
                : whole.withOptions(Stream.concat(whole.options().stream(), Stream.of("--array=" + ref.tasks()))
                        .toList());
    }
}

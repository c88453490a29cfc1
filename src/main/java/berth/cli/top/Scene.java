package berth.cli.top;

import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.JobId;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that decides what the screen shows. The survey and the overview are null until their first answers.
 *
 * @param scope the job whose devices alone are shown
 * @param zoom how many intervals one step of a graph stands for
 * @param toCancel the job that the question on the screen names, as it was when that was asked
 * @param remark what came of the last key
 * @param trouble why what is shown may be out of date
 */
@RecordBuilder
record Scene(
        Duration interval,
        ZoneId zone,
        @Nullable JobId scope,
        @Nullable Survey survey,
        @Nullable Overview overview,
        ReadingHistory history,
        int zoom,
        @Nullable JobId selected,
        Page page,
        Overview.@Nullable Entry toCancel,
        @Nullable String remark,
        @Nullable String trouble)
        implements SceneBuilder.With {

    static Scene initial(Duration interval, ZoneId zone, @Nullable JobId scope) {
        return new Scene(
                interval, zone, scope, null, null, ReadingHistory.EMPTY, 1, null, new Page.Main(), null, null, null);
    }

    Scene after(Survey next) {
        return withSurvey(next).withHistory(history.with(next, interval));
    }

    /** The selection stays on its job. If that has gone, it stays in its place. */
    Scene after(Overview next) {
        Scene moved = withOverview(next);
        if (page instanceof Page.Log log) {
            moved = moved.withPage(moved.find(log.job().id()).map(log::withJob).orElse(log));
        }
        return moved.selection().isPresent() ? moved : moved.selecting(selectedIndex());
    }

    Scene selecting(long index) {
        List<Overview.Entry> jobs = jobs();
        return withSelected(
                jobs.isEmpty()
                        ? null
                        : jobs.get(Math.clamp(index, 0, jobs.size() - 1)).id());
    }

    Optional<Overview.Entry> selection() {
        return Optional.ofNullable(selected).flatMap(this::find);
    }

    int selectedIndex() {
        return selection().map(jobs()::indexOf).orElse(0);
    }

    Optional<Overview.Entry> find(JobId id) {
        return jobs().stream().filter(job -> job.id().equals(id)).findFirst();
    }

    List<Survey.Entry> devices() {
        return survey == null ? List.of() : survey.devices();
    }

    boolean simulated() {
        return survey != null && survey.simulated();
    }

    Duration step() {
        return interval.multipliedBy(zoom);
    }

    List<Overview.Entry> jobs() {
        return overview == null ? List.of() : overview.jobs();
    }
}

package berth.embedded.sampling;

import berth.confine.Confiner;
import berth.embedded.EventLoop;
import berth.embedded.Setting;
import berth.embedded.launch.Endings;
import berth.embedded.launch.Shepherds;
import berth.embedded.launch.StepId;
import berth.embedded.store.RunId;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Memory;
import berth.model.Step;
import berth.os.Libc;
import berth.os.proc.Families;
import berth.os.proc.KeptMemory;
import berth.schedule.Controller;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads jobs' memory from their cgroups, and ends those that have none and go over their limit. */
public record MemoryWatch(
        Setting setting, EventLoop loop, Controller controller, Shepherds shepherds, Confiner confiner) {
    /** Replaces what /proc showed of the job's steps, where a cgroup knows better. Not for the engine's thread. */
    void review(Job job, Map<StepId, Families.Use> found) {
        var unconfined = new ArrayList<Families.Use>();
        for (Step step : job.steps()) {
            Families.Use use = step.running() ? found.get(StepId.of(job, step)) : null;
            if (use != null) {
                Optional<Long> counted = confiner.memoryOf(job, step);
                counted.ifPresentOrElse(
                        bytes -> found.put(StepId.of(job, step), new Families.Use(use.pids(), use.cpu(), bytes)),
                        () -> unconfined.add(use));
            }
        }
        Memory limit = setting.sites().confinement().memoryLimit(job);
        if (limit != null) {
            judge(job, unconfined, limit.mebibytes() << 20);
        }
    }

    /** The resident size is quick to know, but includes mapped files, which a cgroup would drop instead of killing. */
    private void judge(Job job, List<Families.Use> steps, long limit) {
        if (steps.stream().mapToLong(Families.Use::residentBytes).sum() > limit) {
            List<Long> pids = steps.stream().flatMap(use -> use.pids().stream()).toList();
            KeptMemory.above(limit, pids).ifPresent(bytes -> loop.post(() -> end(RunId.of(job), bytes, limit)));
        }
    }

    private void end(RunId run, long bytes, long limit) {
        controller
                .job(run.job())
                .filter(job -> job.state() == JobState.RUNNING && RunId.of(job).equals(run))
                .ifPresent(job -> {
                    shepherds.notice(job, Endings.overMemory(job, bytes, limit));
                    Job stopped = job.stopped(new Job.Fate(JobState.OUT_OF_MEMORY, false));
                    controller.put(stopped, setting.now());
                    // With TERM, it could go on growing for the whole of the site's wait.
                    job.steps().reversed().forEach(step -> shepherds.cancel(stopped, step, Libc.SIGKILL));
                });
    }
}

package berth.web.jobs;

import berth.engine.JobPage;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Text;
import berth.view.Html;
import berth.web.Link;
import berth.web.Widgets;
import berth.web.Widgets.Tone;

/** How any page speaks of a job. */
public final class JobWords {
    private JobWords() {}

    /** Tasks that wait together lead to their array. */
    public static Link link(JobRef job) {
        return Link.to("jobs", job.tasks() != null && job.tasks().size() > 1 ? job.id() : job);
    }

    public static Html state(JobPage.Entry job) {
        return switch (job.status().state()) {
            case PENDING -> job.held() ? Widgets.badge(Tone.QUIET, "Held") : Widgets.badge(Tone.WARN, "Waiting");
            case RUNNING -> Widgets.badge(Tone.BUSY, "Running");
            case COMPLETING -> Widgets.badge(Tone.BUSY, "Ending");
            case COMPLETED -> Widgets.badge(Tone.GOOD, "Completed");
            case FAILED -> Widgets.badge(Tone.BAD, "Failed");
            case CANCELLED -> Widgets.badge(Tone.QUIET, "Cancelled");
            case TIMEOUT -> Widgets.badge(Tone.BAD, "Timed out");
            case NODE_FAIL -> Widgets.badge(Tone.BAD, "Node failed");
            case PREEMPTED -> Widgets.badge(Tone.WARN, "Preempted");
            case DEADLINE -> Widgets.badge(Tone.BAD, "Missed deadline");
            case OUT_OF_MEMORY -> Widgets.badge(Tone.BAD, "Out of memory");
            case REQUEUED -> Widgets.badge(Tone.WARN, "Requeued");
        };
    }

    /** "2 GPUs, 8 CPUs". */
    public static String size(Overview.Size size) {
        String gpus = size.gpus() > 0
                ? Text.count(size.gpus(), "GPU") + ", "
                : size.shards() > 0 ? Text.count(size.shards(), "shard") + ", " : "";
        return gpus + Text.count(size.cpus(), "CPU");
    }

    /** Empty unless it ended badly by itself. */
    static String exit(JobStatus status) {
        if (status.end() == null || status.state() != JobState.FAILED) {
            return "";
        }
        JobStatus.Exit exit = status.end().exit();
        return exit.signal() != 0 ? "signal " + exit.signal() : exit.code() != 0 ? "exit code " + exit.code() : "";
    }
}

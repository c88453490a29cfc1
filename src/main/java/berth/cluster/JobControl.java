package berth.cluster;

import berth.model.JobRef;
import berth.model.Problem;
import java.util.List;
import java.util.regex.Pattern;

/** Cancels, holds and releases jobs. */
record JobControl(Slurm slurm, Runnable onChange) {
    private static final int MOST_TRIES_TO_CANCEL = 3;
    private static final Pattern GONE = Pattern.compile("Job has already finished|Invalid job id|: No error$");

    void cancel(JobRef jobs) {
        var retries = new Pace();
        for (int tries = 1; ; tries++) {
            LoginNode.Reply reply = slurm.ask(List.of("scancel", "--quiet", jobs.toString()));
            if (reply.status() == 0) {
                slurm.outdateAnswers();
                onChange.run();
                return;
            }
            if (!reply.isOutOfTouch() || tries == MOST_TRIES_TO_CANCEL) {
                throw new Problem("job " + jobs + " was not cancelled: " + reply.complaint());
            }
            retries.rest();
        }
    }

    void hold(JobRef jobs) {
        control("uhold", jobs, "held");
    }

    void release(JobRef jobs) {
        control("release", jobs, "released");
    }

    /** {@code done} is the order's past participle. scontrol goes on after a job that it cannot change, and then lists the others too. */
    private void control(String order, JobRef jobs, String done) {
        LoginNode.Reply reply = slurm.ask(List.of("scontrol", order, jobs.toString()));
        slurm.outdateAnswers();
        onChange.run();
        boolean passedOver =
                !reply.remarks().isEmpty() && reply.remarks().stream().allMatch(GONE.asPredicate());
        if (reply.status() != 0 && !passedOver) {
            throw new Problem("job " + jobs + " was not " + done + ": " + reply.complaint());
        }
    }
}

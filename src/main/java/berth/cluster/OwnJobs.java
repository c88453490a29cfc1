package berth.cluster;

import berth.engine.Overview;
import berth.model.JobState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** The caller's jobs that wait or run. A whole cluster's would bury them, and cost the controller far more. */
record OwnJobs(Slurm slurm) {
    Overview overview() {
        Answer answer = slurm.look(Question.aboutLoad(QueueRow.question(Queue.TABLE, "--me")));
        List<QueueRow> rows = QueueRow.read(Queue.TABLE, answer.text());
        List<QueueRow> running = rows.stream()
                .filter(job -> job.state().holdsResources())
                .sorted(Comparator.comparing((QueueRow job) -> since(job, answer.taken()))
                        .thenComparing(QueueRow::id))
                .toList();
        List<QueueRow> waiting = rows.stream()
                .filter(job -> job.state() == JobState.PENDING)
                .sorted(Comparator.comparingLong(QueueRow::priority).reversed().thenComparing(QueueRow::id))
                .toList();
        return new Overview(
                answer.taken(),
                entries(running, Overview.MOST_RUNNING, answer.taken()),
                running.size(),
                entries(waiting, Overview.MOST_WAITING, answer.taken()),
                waiting.stream().mapToLong(QueueRow::size).sum());
    }

    private static List<Overview.Entry> entries(List<QueueRow> jobs, int most, Instant now) {
        return jobs.stream()
                .limit(most)
                .map(job -> new Overview.Entry(
                        job.id(),
                        job.ref(),
                        Queue.status(job),
                        job.row().text("Name"),
                        job.row().text("UserName"),
                        job.row().text("Partition"),
                        since(job, now),
                        job.limit(),
                        job.resources(),
                        null))
                .toList();
    }

    private static Instant since(QueueRow job, Instant now) {
        return job.row()
                .time(job.state() == JobState.PENDING ? "SubmitTime" : "StartTime")
                .orElse(now);
    }
}

package berth.cluster.why;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.Problem;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The job or array that the user submitted last. The controller may have forgotten it, and still know earlier ones. */
public final class LatestJob {
    private static final Table QUEUED = new Table("ArrayJobID HetJobID");
    private static final Table ACCOUNTED = new Table("JobID");

    private LatestJob() {}

    public static JobRef find(Slurm slurm) {
        List<String> history = ACCOUNTED.sacct("--allocations", "--starttime=now-7days");
        List<Answer> answers = slurm.look(List.of(
                Question.aboutJobs(QueueRow.question(QUEUED, "--me", "--states=all")), Question.aboutLoad(history)));
        Stream<Optional<Long>> queued = QUEUED.read(answers.getFirst().text()).stream()
                .map(row -> row.number("HetJobID").or(() -> row.number("ArrayJobID")));
        Stream<JobId> accounted = ACCOUNTED.read(answers.getLast().ifGiven().orElse("")).stream()
                .flatMap(row -> JobId.parse(row.text("JobID").replaceFirst("[_+].*", "")).stream());
        return Stream.concat(queued.flatMap(Optional::stream).map(JobId::new), accounted)
                .max(Comparator.naturalOrder())
                .map(JobRef::of)
                .orElseThrow(() -> new Problem(
                        answers.getLast().ifGiven().isPresent()
                                ? "Slurm knows no job of yours from the last 7 days; give an older one's id"
                                : "Slurm knows no job of yours; " + Queue.FORGETS));
    }
}

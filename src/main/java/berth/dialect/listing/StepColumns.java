package berth.dialect.listing;

import berth.dialect.JobStep;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.slurm.ArrayText;
import berth.slurm.DateStyle;
import berth.slurm.RequestText;
import berth.slurm.StepText;
import berth.slurm.Times;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The columns that {@code squeue --steps} can show. */
final class StepColumns {
    private static final String NULL = "(null)";

    private StepColumns() {}

    static Columns<JobStep> of(Snapshot snapshot, DateStyle dates) {
        var columns = new Columns<JobStep>();
        Function<JobStep, Job> job = JobStep::job;
        Function<JobStep, Step> step = JobStep::step;
        Function<JobStep, Duration> elapsed = row -> row.step().elapsed(snapshot.taken());
        columns.add(
                "%i StepID",
                Column.<JobStep>of("STEPID", row -> StepText.id(row.job(), row.step()))
                        .sortedBy(row -> List.of(
                                ArrayText.place(row.job()),
                                Integer.toUnsignedLong(row.step().number()))));
        columns.add("JobID", "JOB_ID", job.andThen(it -> it.id().number()));
        columns.add(
                "ArrayJobID",
                "ARRAY_JOB_ID",
                job.andThen(it -> it.array() == null ? 0 : it.family().number()));
        columns.add(
                "ArrayTaskID",
                "ARRAY_TASK_ID",
                job.andThen(it -> it.array() == null ? "N/A" : it.array().indices()));
        columns.add("%j StepName", "NAME", step.andThen(Step::name));
        columns.add("StepState", "STATE", step.andThen(StepText::state));
        columns.add("%u UserName", "USER", job.andThen(it -> it.origin().user().name()));
        columns.add("%U UserID", "UID", job.andThen(it -> it.origin().user().uid()));
        columns.add("%P Partition", "PARTITION", job.andThen(it -> it.demand().partition()));
        columns.add("%N Nodes", "NODELIST", step.andThen(StepText::nodeList));
        columns.add("%A NumTasks", "TASKS", step.andThen(StepText::tasks));
        columns.add(
                "NumCPUs",
                "NUM_CPUS",
                step.andThen(
                        it -> it.number() == Step.BATCH ? 0 : StepText.tres(it).cpus()));
        // Slurm gives this column the wrong title.
        columns.add(
                "%b tres-per-node gres",
                "TRES_PER_JOB",
                row -> RequestText.perNode(row.job().request().resources())
                        .filter(_ -> row.step().number() != Step.BATCH
                                && StepText.tres(row.step()).gpus() > 0)
                        .orElse(NULL));
        columns.add(
                "%S StartTime",
                Column.of("START_TIME", step.andThen(it -> dates.write(it.started())))
                        .sortedBy(step.andThen(it -> it.started().getEpochSecond())));
        columns.add(
                "%M TimeUsed",
                Column.of("TIME", elapsed.andThen(Times::compact))
                        .spilling()
                        .sortedBy(elapsed.andThen(Duration::toSeconds)));
        columns.add("%l TimeLimit", "TIME_LIMIT", row -> Times.limit(ownLimit(row), Times::compact));
        columns.addFixed("Cluster", "CLUSTER", snapshot.site().name());
        columns.addFixed("CPUFreq", "CPU_FREQ", "Unknown-Unknown:Unknown");
        columns.addFixed("tres-per-step tres-per-job", "TRES_PER_STEP", NULL);
        for (String name : List.of(
                "Container",
                "Network",
                "cpus-per-tres",
                "mem-per-tres",
                "tres-bind",
                "tres-freq",
                "tres-per-socket",
                "tres-per-task")) {
            columns.addFixed(name, name.toUpperCase(Locale.ROOT).replace('-', '_'), NULL);
        }
        return columns;
    }

    /** The main step carries its job's limit, which Slurm does not count as the step's. */
    private static TimeLimit ownLimit(JobStep row) {
        return row.step().equals(row.job().steps().getFirst())
                ? TimeLimit.UNLIMITED
                : row.step().timeLimit();
    }
}

package berth.cluster;

import berth.engine.JobStatus;
import berth.model.JobState;

/** A step's line of sacct. */
public record SacctStep(Table.Row row) {
    /** "batch", "extern", or an srun's number. */
    public String label() {
        String id = row.text("JobID");
        return id.substring(id.lastIndexOf('.') + 1);
    }

    public String name() {
        return row.text("JobName");
    }

    public JobState state() {
        return Values.state(row.text("State"));
    }

    public JobStatus.Exit exit() {
        return Values.exit(row.text("ExitCode"));
    }

    /** Of its largest task. Zero where the site measures nothing. */
    public long peakBytes() {
        return Values.amount(row.text("MaxRSS")).orElse(0L);
    }

    /** Whether it is an srun of the job's own. */
    public boolean isUsersSrun() {
        return label().matches("\\d{1,9}") && !isBerths();
    }

    boolean isBerths() {
        return OwnSteps.includes(name());
    }
}

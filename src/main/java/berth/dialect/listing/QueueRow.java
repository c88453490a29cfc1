package berth.dialect.listing;

import berth.dialect.JobFacts;
import berth.dialect.OutputStyle;
import berth.model.Job;
import berth.model.Site;
import java.time.Instant;

/** One job's row of squeue, with what the columns need besides the job. */
record QueueRow(Job job, JobFacts facts, OutputStyle style) {
    Site site() {
        return facts.snapshot().site();
    }

    Instant now() {
        return facts.snapshot().taken();
    }
}

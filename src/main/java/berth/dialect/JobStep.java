package berth.dialect;

import berth.model.Job;
import berth.model.Step;
import berth.slurm.JobRefs;

/** A step, with the job that it belongs to. */
public record JobStep(Job job, Step step) {
    public boolean isNamedBy(JobRefs.WithStep ref) {
        return ref.job().matches(job) && (ref.step() == null || ref.step().equals(step.label()));
    }
}

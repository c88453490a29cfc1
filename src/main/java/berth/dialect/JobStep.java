package berth.dialect;

import berth.model.Job;
import berth.model.Step;
/** A step, with the job that it belongs to. */
record JobStep(Job job, Step step) {}

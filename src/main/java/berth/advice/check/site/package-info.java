/**
 * The rules that compare a request with its target. None of them decides whether a job fits: {@link
 * berth.schedule.Admission} does, as for sbatch, and names only the first thing that it finds. So {@link
 * berth.advice.check.site.Diagnosis} puts the request to it part by part, corrects each part that is refused, and goes
 * on until the whole is admitted. That finds every independent fault, and proves the corrections.
 */
@NullMarked
package berth.advice.check.site;

import org.jspecify.annotations.NullMarked;

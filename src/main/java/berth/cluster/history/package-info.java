/** A real Slurm's jobs, past and present: pages of them, and what each was submitted with. */
@NullMarked
package berth.cluster.history;

import org.jspecify.annotations.NullMarked;

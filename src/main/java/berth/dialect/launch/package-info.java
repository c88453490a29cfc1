/** Queues jobs and starts steps: sbatch, srun and salloc. */
@NullMarked
package berth.dialect.launch;

import org.jspecify.annotations.NullMarked;

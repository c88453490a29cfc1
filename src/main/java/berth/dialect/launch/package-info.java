/** Queues jobs and starts steps: sbatch, srun, salloc, and ssh to a simulated node. */
@NullMarked
package berth.dialect.launch;

import org.jspecify.annotations.NullMarked;

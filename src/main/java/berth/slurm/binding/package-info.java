/** srun's rules for binding tasks to CPUs, GPUs and memory: their text, and what each task gets by them. */
@NullMarked
package berth.slurm.binding;

import org.jspecify.annotations.NullMarked;

/**
 * Options, as Slurm reads them from a command line, variables and a script. An {@link berth.slurm.option.OptionTable} parses
 * any command's words into {@link berth.slurm.option.Arguments}. {@link berth.slurm.option.JobOptions} is the table of
 * sbatch, srun and salloc, and {@link berth.slurm.option.Requests} turns their arguments into the job that they ask for.
 */
@NullMarked
package berth.slurm.option;

import org.jspecify.annotations.NullMarked;

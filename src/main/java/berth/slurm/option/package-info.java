/** Options, as Slurm reads them from a command line, variables and a script. */
@NullMarked
package berth.slurm.option;

import org.jspecify.annotations.NullMarked;

/** Slurm's commands, as the service runs them for a relay. */
@NullMarked
package berth.dialect;

import org.jspecify.annotations.NullMarked;

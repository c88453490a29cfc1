/** Slurm's text, read and written in one place: options, directives, host lists, times, formats and variables. */
@NullMarked
package berth.slurm;

import org.jspecify.annotations.NullMarked;

/** Columns and fields, as Slurm's listings lay them out. */
@NullMarked
package berth.slurm.table;

import org.jspecify.annotations.NullMarked;

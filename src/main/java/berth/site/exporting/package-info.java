/** Turns a site into Slurm's configuration files, and a script for its accounts. */
@NullMarked
package berth.site.exporting;

import org.jspecify.annotations.NullMarked;

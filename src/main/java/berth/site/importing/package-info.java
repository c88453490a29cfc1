/** Turns Slurm's slurm.conf and gres.conf into a site. */
@NullMarked
package berth.site.importing;

import org.jspecify.annotations.NullMarked;

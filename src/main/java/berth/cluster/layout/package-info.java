/**
 * Reads a real cluster as a site, as an ordinary user. scontrol's descriptions are turned back into the lines of a
 * slurm.conf and given to {@link berth.site.importing.SlurmImport}, so that a snapshot and an import cannot disagree.
 */
@NullMarked
package berth.cluster.layout;

import org.jspecify.annotations.NullMarked;

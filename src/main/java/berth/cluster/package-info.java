/** A real Slurm as an engine, driven through its commands. docs/reference/cluster.md says what it asks of Slurm, and how often. */
@NullMarked
package berth.cluster;

import org.jspecify.annotations.NullMarked;

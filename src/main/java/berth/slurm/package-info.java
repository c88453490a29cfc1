/**
 * Slurm's text, read and written in one place. A class named for a kind of value, such as {@link berth.slurm.HostList} or
 * {@link berth.slurm.Times}, reads and writes it. One whose name ends in "Text" puts the model's facts in Slurm's words.
 */
@NullMarked
package berth.slurm;

import org.jspecify.annotations.NullMarked;

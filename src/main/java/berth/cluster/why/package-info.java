/**
 * {@code berth why} on a real Slurm. What squeue and sacct say is put into berth's own terms, so that the rules and the
 * scheduler that explain berth's own queue explain this one too. Slurm's own answers are kept apart from those.
 */
@NullMarked
package berth.cluster.why;

import org.jspecify.annotations.NullMarked;

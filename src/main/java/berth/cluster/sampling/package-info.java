/**
 * What jobs use on a real Slurm. {@link berth.cluster.sampling.Sampling} has a job start a sampler on each of its nodes,
 * which writes a {@link berth.cluster.sampling.SampleFile} in the user's own folder. {@link
 * berth.cluster.sampling.ClusterUses} and {@link berth.cluster.sampling.LiveJobs} join those with what Slurm says.
 */
@NullMarked
package berth.cluster.sampling;

import org.jspecify.annotations.NullMarked;

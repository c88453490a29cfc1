/** Holds jobs to what they were granted, with cgroups of version 1 or 2, and keeps other processes off their GPUs. */
@NullMarked
package berth.confine;

import org.jspecify.annotations.NullMarked;

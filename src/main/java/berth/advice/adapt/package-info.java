/**
 * Fits another cluster's script to this target. Only names change, and only in a copy whose lines keep their numbers.
 * What the job asks for in GPUs, nodes, CPUs, memory and time is the user's to shrink.
 */
@NullMarked
package berth.advice.adapt;

import org.jspecify.annotations.NullMarked;

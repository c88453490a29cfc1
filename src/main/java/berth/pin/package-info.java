/** Pure: a node's topology and a number of ranks in, each rank's device, cores and memory out. */
@NullMarked
package berth.pin;

import org.jspecify.annotations.NullMarked;

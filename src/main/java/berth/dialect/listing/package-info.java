/** Lists the queue and the nodes: squeue, sinfo and sprio. */
@NullMarked
package berth.dialect.listing;

import org.jspecify.annotations.NullMarked;

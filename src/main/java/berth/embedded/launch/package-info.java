/** From a committed step to its processes: launch specs, shepherds, and what is left when one of them is lost. */
@NullMarked
package berth.embedded.launch;

import org.jspecify.annotations.NullMarked;

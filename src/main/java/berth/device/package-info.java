/** Accelerators, and the probe: the only process that calls their vendors' libraries. */
@NullMarked
package berth.device;

import org.jspecify.annotations.NullMarked;

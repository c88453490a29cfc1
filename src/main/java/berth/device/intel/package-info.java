/** Intel's GPUs, through Level Zero Sysman or XPU Manager's command. */
@NullMarked
package berth.device.intel;

import org.jspecify.annotations.NullMarked;

/** Devices' words and JSON. */
@NullMarked
package berth.view.device;

import org.jspecify.annotations.NullMarked;

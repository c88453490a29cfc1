/** Intel's Gaudi cards, through HLML or hl-smi. */
@NullMarked
package berth.device.gaudi;

import org.jspecify.annotations.NullMarked;

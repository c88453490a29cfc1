/** This machine's devices as the scheduler must see them: faulty, free, or in use outside berth. */
@NullMarked
package berth.embedded.devices;

import org.jspecify.annotations.NullMarked;

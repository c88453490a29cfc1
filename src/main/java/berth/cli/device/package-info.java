/** {@code berth device}. */
@NullMarked
package berth.cli.device;

import org.jspecify.annotations.NullMarked;

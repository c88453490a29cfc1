/** {@code berth top}. */
@NullMarked
package berth.cli.top;

import org.jspecify.annotations.NullMarked;

/** {@code berth why}. */
@NullMarked
package berth.cli.why;

import org.jspecify.annotations.NullMarked;

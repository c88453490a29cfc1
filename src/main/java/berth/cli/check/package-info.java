/** {@code berth check}. */
@NullMarked
package berth.cli.check;

import org.jspecify.annotations.NullMarked;

/** {@code berth run}. */
@NullMarked
package berth.cli.run;

import org.jspecify.annotations.NullMarked;

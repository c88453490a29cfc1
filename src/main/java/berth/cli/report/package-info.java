/** {@code berth report}. */
@NullMarked
package berth.cli.report;

import org.jspecify.annotations.NullMarked;

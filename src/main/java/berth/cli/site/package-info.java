/** {@code berth site}. */
@NullMarked
package berth.cli.site;

import org.jspecify.annotations.NullMarked;

/** {@code berth modules}. */
@NullMarked
package berth.cli.modules;

import org.jspecify.annotations.NullMarked;

/** {@code berth gpus}. */
@NullMarked
package berth.cli.gpus;

import org.jspecify.annotations.NullMarked;

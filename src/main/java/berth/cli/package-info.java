/** berth's own commands: thin fronts that parse, call and print. */
@NullMarked
package berth.cli;

import org.jspecify.annotations.NullMarked;

/** Shows and changes single things: scontrol and scancel. */
@NullMarked
package berth.dialect.control;

import org.jspecify.annotations.NullMarked;

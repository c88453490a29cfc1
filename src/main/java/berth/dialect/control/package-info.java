/** scontrol: reads its commands, and changes jobs, nodes and reservations. */
@NullMarked
package berth.dialect.control;

import org.jspecify.annotations.NullMarked;

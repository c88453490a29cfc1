/** Processes that are not this one's children, as /proc shows them: finding, measuring and ending them. */
@NullMarked
package berth.os.proc;

import org.jspecify.annotations.NullMarked;

/** Which part of a running job's allocation each of its steps gets. */
@NullMarked
package berth.schedule.step;

import org.jspecify.annotations.NullMarked;

/** Where one job fits: its nodes, and its cores and devices on each. It knows nothing of the queue or of time. */
@NullMarked
package berth.schedule.place;

import org.jspecify.annotations.NullMarked;

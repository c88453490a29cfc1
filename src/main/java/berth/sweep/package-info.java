/** What {@code berth run} queues beside one plain job: a list of commands, a job again, and arrays that were split. */
@NullMarked
package berth.sweep;

import org.jspecify.annotations.NullMarked;

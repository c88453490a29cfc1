/** The scheduler. It is pure: the same site and jobs give the same decisions, and others act on them. */
@NullMarked
package berth.schedule;

import org.jspecify.annotations.NullMarked;

/** What jobs used: their series, and the verdicts on them. */
@NullMarked
package berth.usage;

import org.jspecify.annotations.NullMarked;

/** The rules about a script as a file, and about how its options are written. They hold on any target. */
@NullMarked
package berth.advice.check.header;

import org.jspecify.annotations.NullMarked;

/** scancel: chooses jobs and steps, and cancels or signals them. */
@NullMarked
package berth.dialect.cancel;

import org.jspecify.annotations.NullMarked;

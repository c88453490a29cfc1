/** The embedded engine: its state, its store, and the shepherds that run its steps. */
@NullMarked
package berth.embedded;

import org.jspecify.annotations.NullMarked;

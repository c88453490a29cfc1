/** What callers may ask of a target, whichever engine runs it. */
@NullMarked
package berth.engine;

import org.jspecify.annotations.NullMarked;

/** A script's findings as text and JSON. */
@NullMarked
package berth.view.check;

import org.jspecify.annotations.NullMarked;

/** A script's examination, and its forms as text and JSON. */
@NullMarked
package berth.view.check;

import org.jspecify.annotations.NullMarked;

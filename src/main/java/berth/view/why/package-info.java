/** An explanation's forms as text and JSON. */
@NullMarked
package berth.view.why;

import org.jspecify.annotations.NullMarked;

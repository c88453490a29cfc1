/** What the command line and the portal both show: words, markup and JSON. */
@NullMarked
package berth.view;

import org.jspecify.annotations.NullMarked;

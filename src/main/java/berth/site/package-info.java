/** Site files. */
@NullMarked
package berth.site;

import org.jspecify.annotations.NullMarked;

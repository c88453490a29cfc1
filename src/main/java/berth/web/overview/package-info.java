/** The nodes and their accelerators, with who is on them. */
@NullMarked
package berth.web.overview;

import org.jspecify.annotations.NullMarked;

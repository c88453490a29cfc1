/** The page for a new job. Its script is the one truth, which the form reads and rewrites. */
@NullMarked
package berth.web.compose;

import org.jspecify.annotations.NullMarked;

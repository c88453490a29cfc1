/** Real Lmod, asked rather than rewritten. */
@NullMarked
package berth.modules;

import org.jspecify.annotations.NullMarked;

/** What running jobs use: recording it, acting on it, and answering questions about it. */
@NullMarked
package berth.embedded.sampling;

import org.jspecify.annotations.NullMarked;

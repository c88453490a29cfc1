/** Writes site files: a site as it is, a snapshot of a cluster, and files to start from. */
@NullMarked
package berth.site.writing;

import org.jspecify.annotations.NullMarked;

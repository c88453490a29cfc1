/** What jobs hold of a real cluster's nodes. The nodes tell it themselves, so it is right where jobs are hidden. */
@NullMarked
package berth.cluster.load;

import org.jspecify.annotations.NullMarked;

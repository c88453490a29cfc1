/** Records as JSON, for the store, the socket and the probe. */
@NullMarked
package berth.json;

import org.jspecify.annotations.NullMarked;

/** Sites, requests and jobs, as immutable values. The store and the socket carry them as JSON, by field name. */
@NullMarked
package berth.model;

import org.jspecify.annotations.NullMarked;

/** The service as berth's own commands reach it, and what they do to its files while it is stopped. */
@NullMarked
package berth.service.client;

import org.jspecify.annotations.NullMarked;

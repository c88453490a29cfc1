/** A shared service's port for Prometheus. */
@NullMarked
package berth.service.export;

import org.jspecify.annotations.NullMarked;

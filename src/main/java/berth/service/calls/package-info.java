/** What passes between berth's own commands and the service. */
@NullMarked
package berth.service.calls;

import org.jspecify.annotations.NullMarked;

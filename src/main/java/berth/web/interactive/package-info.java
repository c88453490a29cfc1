/**
 * Terminals, notebooks and desktops. Each is a batch job that listens on a Unix socket in a private folder on its node,
 * and says in its output where that is. So the portal keeps no record, and there is no secret to keep either.
 */
@NullMarked
package berth.web.interactive;

import org.jspecify.annotations.NullMarked;

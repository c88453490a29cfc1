/** The portal's routes for programs. Each is an Operation, from which both the route and its description are made. */
@NullMarked
package berth.web.api;

import org.jspecify.annotations.NullMarked;

/**
 * {@code berth portal}. Pages are whole on the server, and made with {@link berth.view.Html}, so users' text stays text.
 * portal.js keeps them up to date. Only the portal's JVM has this package's libraries on its class path.
 */
@NullMarked
package berth.web;

import org.jspecify.annotations.NullMarked;

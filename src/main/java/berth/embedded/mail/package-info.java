/** The mail that jobs ask for. */
@NullMarked
package berth.embedded.mail;

import org.jspecify.annotations.NullMarked;

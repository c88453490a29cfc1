/** Text for people to read, shared by berth's own commands: tables, quantities and graphs. */
@NullMarked
package berth.view.text;

import org.jspecify.annotations.NullMarked;

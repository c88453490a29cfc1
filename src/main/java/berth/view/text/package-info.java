/** Text for people to read, shared by berth's own commands: tables, graphs and logs. */
@NullMarked
package berth.view.text;

import org.jspecify.annotations.NullMarked;

/** Man pages and shell completions, made from the commands' own options. Only the build runs this. */
@NullMarked
package berth.cli.reference;

import org.jspecify.annotations.NullMarked;

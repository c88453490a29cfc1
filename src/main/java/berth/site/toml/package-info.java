/** TOML, read with complaints that name the line, and written as a person would type it. */
@NullMarked
package berth.site.toml;

import org.jspecify.annotations.NullMarked;

/** What was used, by day, user and account. */
@NullMarked
package berth.web.usage;

import org.jspecify.annotations.NullMarked;

/**
 * Finds a job script's mistakes, and runs none of it. A {@link berth.advice.check.Rule} looks at a {@link
 * berth.advice.check.Subject} and returns findings, which are data; the rules are in the packages below this one.
 */
@NullMarked
package berth.advice.check;

import org.jspecify.annotations.NullMarked;

/**
 * Rules about {@code module} lines. {@link berth.advice.check.modules.DryRun} has the module system try them in order,
 * once for each tree that the job could get, and the rules word what it found.
 */
@NullMarked
package berth.advice.check.modules;

import org.jspecify.annotations.NullMarked;

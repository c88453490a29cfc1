/**
 * The rules about a script's commands, and how they agree with its request. {@link berth.advice.check.body.Body} has
 * what the script calls, and {@link berth.advice.check.body.JobShape} what the job would hold. Where either is unknown,
 * there is no finding.
 */
@NullMarked
package berth.advice.check.body;

import org.jspecify.annotations.NullMarked;

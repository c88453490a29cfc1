/**
 * Verdicts on what a job used. Each rule is one pure class that reads {@link berth.usage.verdict.Evidence}, which holds
 * only what was measured well enough, and says what the job needs. {@link berth.usage.verdict.Rewrite} then words those
 * needs together, in the job's own options. A false alarm costs more than a missed one.
 */
@NullMarked
package berth.usage.verdict;

import org.jspecify.annotations.NullMarked;

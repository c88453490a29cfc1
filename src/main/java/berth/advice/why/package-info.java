/**
 * Why a job waits, or why it ended as it did. {@link berth.advice.why.Explainer} works from a snapshot, where the queue
 * is; {@link berth.advice.why.Postmortem} adds what the job's error output shows, where its files are.
 */
@NullMarked
package berth.advice.why;

import org.jspecify.annotations.NullMarked;

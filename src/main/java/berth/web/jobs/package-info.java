/** The list of jobs, a job's page, and what can be done to a job. */
@NullMarked
package berth.web.jobs;

import org.jspecify.annotations.NullMarked;

/**
 * Runs the same lines of bash on berth and on real Slurm, both on the mixed site, and compares the answers. The cases
 * are in src/test/resources/differential/*.cases:
 *
 * <pre>{@code
 * # Comments.
 * @@@ setup
 * held=$(sbatch --parsable --hold --wrap true)
 *
 * @@@ A title that says what is compared
 * squeue -h -j $held -o %r
 * --- slurm 0c5d7e21
 * out |JobHeldUser|
 * exit 0
 * --- berth: The first column of a row of differences in docs/reference/slurm.md
 * }</pre>
 *
 * <p>The setup is optional and runs once, on an empty queue. Its variables, functions, files and jobs last. Jobs and
 * files that a case leaves are removed; it must undo anything else, such as a drained node. Slurm remembers the jobs
 * of other cases, so ask {@code sacct} and {@code squeue -t all} by id. src/test/resources/lab.sh has functions that
 * wait for jobs.
 *
 * <p>Both sides run as root on a host called localhost, in UTC. Job ids become JOB0001, JOB0002 and so on, the folder
 * becomes /lab/work, and dates before 2090 are masked. A case masks anything else that varies. Standard output and
 * the exit status must be equal, and each of Slurm's error lines must appear in berth's.
 *
 * <p>Answers are never written by hand. {@code scripts/test -Dtest=Recording} records Slurm's for each new or changed
 * case, and berth's below each "--- berth:" line that has none. {@code ReplayTest} compares berth with them, and
 * {@code LiveSampleTest} compares real Slurm with a sample. They read these variables:
 *
 * <ul>
 *   <li>{@code CASES=sbatch} or {@code CASES=sbatch:array}: only files whose names start so, and titles that match.
 *   <li>{@code CASE_SECONDS}: the time limit of each case; 60 by default.
 *   <li>{@code AGAIN=1}: record Slurm's answers even to unchanged cases.
 *   <li>{@code ORACLE=DIR}: use the Slurm that {@code bench/slurm-cluster up DIR mixed} started, and empty its queue.
 *   <li>{@code SAMPLE_FILES}, {@code SAMPLE} and {@code SEED}: how many files run live, how many cases of each, and which.
 * </ul>
 */
package berth.differential;

package berth.dialect.control;

import berth.dialect.Call;
import berth.dialect.Refusals;
import berth.engine.JobFilter;
import berth.model.Control;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Rejection;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.JobRefs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** scontrol's hold, release, requeue and top. Each method says whether all went well. */
record JobControls(Call call) {
    private static final Pattern BY_NAME = Pattern.compile("(?is)(?:job)?name=(.*)");

    /** Holds or releases. */
    boolean hold(List<String> words, Control control) {
        var names = new ArrayList<String>();
        for (String word : words) {
            Matcher byName = BY_NAME.matcher(word);
            names.addAll(byName.matches() ? named(byName.group(1)) : JobChanger.names(List.of(word)));
        }
        var changer = new JobChanger(call, false);
        boolean done = changer.apply(names, (changes, job) -> changes.control(List.of(job), control));
        // Slurm names the wrong call here, and scripts may look for its words.
        changer.lastOutcome().ifPresent(outcome -> call.relay().err("slurm_suspend error: " + outcome + "\n"));
        return done;
    }

    boolean requeue(List<String> words, boolean held) {
        if (words.getFirst().equalsIgnoreCase("state=specialexit")
                || words.getFirst().equalsIgnoreCase("state=se")) {
            throw new Problem("berth has no SpecialExit state; leave State out, and the job is held all the same");
        }
        boolean onlyIncomplete = words.getFirst().equalsIgnoreCase("incomplete");
        if (onlyIncomplete && words.size() == 1) {
            throw new Problem("name the jobs, as in: scontrol requeue incomplete 12");
        }
        List<String> names = JobChanger.names(words.subList(onlyIncomplete ? 1 : 0, words.size()));
        return new JobChanger(call, true)
                .apply(
                        onlyIncomplete
                                ? names.stream().flatMap(this::incomplete).toList()
                                : names,
                        (changes, job) -> changes.control(List.of(job), new Control.Requeue(held)));
    }

    boolean top(String list) {
        List<String> names = JobChanger.names(List.of(list));
        List<JobRef> jobs =
                names.stream().flatMap(name -> JobRefs.parse(name).stream()).toList();
        Optional<String> fault = jobs.size() < names.size()
                ? Optional.of(Denial.JOB_ID)
                : call.engine().change(call.actor(), changes -> changes.top(jobs)).stream()
                        // An array's running tasks are no reason to fail the rest.
                        .filter(rejection -> jobs.contains(rejection.job()))
                        .map(rejection -> rejection.cause() == Rejection.Cause.FINISHED
                                ? Rejection.Cause.NOT_PENDING
                                : rejection.cause())
                        .map(Refusals::reason)
                        .findFirst();
        fault.ifPresent(words -> call.relay().err(words + " for job " + Text.printable(list) + "\n"));
        return fault.isEmpty();
    }

    /** The ids of the jobs with this name that wait or run. */
    List<String> named(String name) {
        return call.engine().snapshot(JobFilter.UNFINISHED).jobs().stream()
                .filter(job -> job.request().name().equals(name))
                .map(job -> JobRef.exactly(job).toString())
                .toList();
    }

    /** Leaves out the job, or those of its tasks, that completed or have yet to run. */
    private Stream<String> incomplete(String name) {
        List<Job> jobs = call.jobsNamed(name);
        return jobs.isEmpty()
                ? Stream.of(name)
                : jobs.stream()
                        .filter(job -> job.state() != JobState.COMPLETED && job.run() != null)
                        .map(job -> JobRef.exactly(job).toString());
    }
}

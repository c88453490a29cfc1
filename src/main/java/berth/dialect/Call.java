package berth.dialect;

import static java.util.stream.Collectors.joining;

import berth.embedded.EmbeddedEngine;
import berth.engine.JobFilter;
import berth.engine.Progress;
import berth.engine.Receipt;
import berth.engine.Snapshot;
import berth.model.Actor;
import berth.model.Caller;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Text;
import berth.model.User;
import berth.slurm.JobRefs;
import berth.slurm.option.Arguments;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** One use of one of Slurm's commands. */
public record Call(String command, Relay relay, EmbeddedEngine engine, Actor actor) {
    public User user() {
        return actor.user();
    }

    public Caller caller() {
        return relay.caller();
    }

    /** Each line goes to standard error behind the command's name. */
    public void say(String lines) {
        relay.err(lines.lines().map(line -> command + ": " + line + "\n").collect(joining()));
    }

    public void warn(String message) {
        say("warning: " + message);
    }

    public void error(String lines) {
        say(lines.lines().map(line -> "error: " + line).collect(joining("\n")));
    }

    public void report(Receipt receipt, Arguments options) {
        receipt.warnings().forEach(this::warn);
        if (!options.has("quiet")) {
            receipt.notes().forEach(this::say);
        }
    }

    /** A program gets the user's text byte for byte; a terminal gets it in a form that it will not obey. */
    public String shown(String text) {
        return caller().terminals().output() ? Text.printable(text) : text;
    }

    public Snapshot unfinishedAndRecent(Set<JobId> ids) {
        return engine.snapshot(new JobFilter(ids, Instant.now().minus(Job.REMEMBERED)));
    }

    /** Those that wait, run or have just ended. None if the text is no job's id. */
    public List<Job> jobsNamed(String text) {
        return JobRefs.parse(text).stream()
                .flatMap(ref ->
                        unfinishedAndRecent(Set.of(ref.id())).jobs().stream().filter(ref::matches))
                .toList();
    }

    /** Slurm lets a caller choose the exit status for some failures, by a variable. */
    public int failureStatus(String variable) {
        return caller().variable(variable)
                .filter(status -> status.matches("[1-9]\\d{0,2}"))
                .map(Integer::parseInt)
                .orElse(1);
    }

    /** Waits until the job's progress passes the test, which sees each change. */
    public Progress follow(JobId job, Predicate<Progress> done) {
        Progress progress = null;
        do {
            progress = relay.await(engine.progress(job, progress));
        } while (!done.test(progress));
        return progress;
    }

    /** A job that stops itself is sent TERM before its command has had the answer. submitit would take that for a failure. */
    public void expectOwnJobToEnd() {
        if (caller().variable("SLURM_JOB_ID").isPresent()) {
            relay.outlastTerm();
        }
    }
}

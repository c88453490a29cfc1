package berth.embedded.mail;

import static java.util.Objects.requireNonNull;

import berth.embedded.Setting;
import berth.embedded.store.JobTable;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Mail;
import berth.model.Outcome;
import berth.model.Request;
import berth.schedule.Controller;
import berth.schedule.Journal;
import berth.slurm.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which mail a turn calls for. Mail is sent after the commit, so a crash can lose one but never repeat it. */
public final class Mailer {
    private static final Map<Mail.Event, Integer> PERCENTAGES =
            Map.of(Mail.Event.TIME_LIMIT_50, 50, Mail.Event.TIME_LIMIT_80, 80, Mail.Event.TIME_LIMIT_90, 90);

    private final MailProgram program;
    private final Controller controller;
    private final Journal journal;

    /** The running jobs that want to hear how much of their time has gone. */
    private final Map<JobId, Job> timed = new HashMap<>();

    /** The arrays whose beginning has been dealt with, so that only their first task costs a look at the others. */
    private final Set<JobId> begun = new HashSet<>();

    private Instant checked;

    public Mailer(Setting setting, Controller controller, Journal journal, Instant now) {
        this.program = new MailProgram(setting);
        this.controller = controller;
        this.journal = journal;
        this.checked = now;
        controller.holding().forEach(this::track);
    }

    /** A warning, if the mail that a request asks for cannot be sent. Any thread may call it. */
    public Optional<String> check(Request request) {
        return Optional.ofNullable(request.mail())
                .filter(mail -> !mail.events().isEmpty())
                .flatMap(program::check);
    }

    public Optional<Instant> nextAlarm() {
        return timed.values().stream()
                .flatMap(job -> milestones(job).keySet().stream())
                .filter(checked::isBefore)
                .min(Comparator.naturalOrder());
    }

    public void act(JobTable.Turn turn, Instant now) {
        turn.retired().stream()
                .filter(run -> wants(run, Mail.Event.REQUEUE))
                .forEach(run -> program.send(
                        run, "Requeued", subject(run) + " Requeued, Run time " + Times.full(run.elapsed(now))));
        var summarised = new HashSet<JobId>();
        for (JobTable.Change change : turn.changes()) {
            if (change.after().request().mail() != null) {
                track(change.after());
                tell(change.before(), change.after(), summarised, now);
            }
        }
        timed.values()
                .forEach(job -> milestones(job).forEach((at, percent) -> {
                    if (at.isAfter(checked) && !at.isAfter(now)) {
                        String news = "Reached " + percent + "% of time limit";
                        program.send(
                                job, news, subject(job) + " " + news + ", Run time " + Times.full(job.elapsed(now)));
                    }
                }));
        checked = now;
    }

    private void tell(@Nullable Job before, Job job, Set<JobId> summarised, Instant now) {
        if (job.request().queueing().isDoomed()
                && (before == null || !before.request().queueing().isDoomed())
                && wants(job, Mail.Event.INVALID_DEPEND)) {
            program.send(job, "Invalid dependency", subject(job) + " Invalid dependency");
        }
        boolean began = job.state() == JobState.RUNNING
                && (before == null || before.run() == null || before.restarts() < job.restarts());
        boolean asAWhole = job.array() != null && !wants(job, Mail.Event.ARRAY_TASKS);
        if (began && wants(job, Mail.Event.BEGIN)) {
            if (!asAWhole) {
                program.send(
                        job,
                        "Began",
                        subject(job) + " Began, Queued time " + Times.full(Duration.between(job.submitted(), now)));
            } else if (begun.add(job.family()) && isAmongTheFirstToRun(job)) {
                program.send(job, "Began", summary(job) + " Began");
            }
        }
        if (job.state().isFinal() && !asAWhole) {
            tellEnd(job, now);
        } else if (job.state().isFinal()
                && controller.family(job.family()).findAny().isEmpty()
                && summarised.add(job.family())) {
            begun.remove(job.family());
            tellEndOfArray(job);
        }
    }

    private void tellEnd(Job job, Instant now) {

        String news = job.state() == JobState.TIMEOUT && wants(job, Mail.Event.TIME_LIMIT)
                ? "Reached time limit"
                : newsOfEnd(job, Set.of(job.state()));
        if (news != null) {
            program.send(
                    job,
                    news,
                    "%s %s, Run time %s, %s, ExitCode %d"
                            .formatted(subject(job), news, Times.full(job.elapsed(now)), job.state(), exitCode(job)));
        }
    }

    private void tellEndOfArray(Job last) {
        List<Job> tasks = journal.examplesOfEnded(JobRef.of(last.family()));
        Set<JobState> states = tasks.stream().map(Job::state).collect(Collectors.toSet());
        String news = newsOfEnd(last, states);
        if (news != null) {
            var codes = tasks.stream().mapToInt(Mailer::exitCode).summaryStatistics();
            program.send(
                    last,
                    news,
                    "%s %s, %s, ExitCode [%d-%d]"
                            .formatted(
                                    summary(last),
                                    news,
                                    states.size() == 1 ? last.state() : "Mixed",
                                    codes.getMin(),
                                    codes.getMax()));
        }
    }

    /** Null if its owner does not want to hear of such an end. */
    private static @Nullable String newsOfEnd(Job job, Set<JobState> states) {
        boolean failed = !Set.of(JobState.COMPLETED, JobState.CANCELLED).containsAll(states);
        if (failed && wants(job, Mail.Event.FAIL)) {
            return "Failed";
        }
        return wants(job, Mail.Event.END) ? "Ended" : null;
    }

    /** An earlier service may have started others, and told of it. */
    private boolean isAmongTheFirstToRun(Job task) {
        Instant started = requireNonNull(task.run()).started();
        return Stream.concat(
                        controller.family(task.family()), journal.examplesOfEnded(JobRef.of(task.family())).stream())
                .noneMatch(other -> other.restarts() > 0
                        || (other.run() != null && other.run().started().isBefore(started)));
    }

    private void track(Job job) {
        if (job.state() == JobState.RUNNING && !milestones(job).isEmpty()) {
            timed.put(job.id(), job);
        } else {
            timed.remove(job.id());
        }
    }

    private static Map<Instant, Integer> milestones(Job job) {
        var milestones = new TreeMap<Instant, Integer>();
        job.demand()
                .timeLimit()
                .duration()
                .ifPresent(limit -> PERCENTAGES.forEach((event, percent) -> {
                    if (wants(job, event)) {
                        milestones.put(
                                requireNonNull(job.run())
                                        .started()
                                        .plus(limit.multipliedBy(percent).dividedBy(100)),
                                percent);
                    }
                }));
        return milestones;
    }

    private static boolean wants(Job job, Mail.Event event) {
        return job.request().mail() != null && job.request().mail().events().contains(event);
    }

    private static int exitCode(Job job) {
        return job.outcome().map(Outcome::exitCode).orElse(0);
    }

    /** Mail programs written for Slurm read these subjects. */
    private static String subject(Job job) {
        String id = job.array() == null
                ? "Job_id=" + job.id()
                : "Array Task Job_id=" + JobRef.exactly(job) + " (" + job.id() + ")";
        return "Slurm " + id + " Name=" + job.request().name();
    }

    private static String summary(Job job) {
        return "Slurm Array Summary Job_id=" + job.family() + "_* (" + job.family() + ") Name="
                + job.request().name();
    }
}

package berth.cluster.sampling;

import static java.util.Objects.requireNonNullElse;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Queue;
import berth.cluster.QueueRow;
import berth.cluster.SacctJob;
import berth.cluster.Slurm;
import berth.cluster.Table;
import berth.cluster.Values;
import berth.engine.JobStatus;
import berth.engine.UseQuery;
import berth.model.JobId;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.TimeLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks the accounts and the controller for the runs that a query takes. Either may be off, slow or down. */
record RunReader(Slurm slurm) {
    /**
     * @param runs each job's in order
     * @param accountsTrouble null if they answered
     */
    record Found(
            List<Run> runs,
            @Nullable Answer accountsTrouble,
            @Nullable Answer controllerTrouble) {}

    private static final Table ACCOUNTED = new Table("""
            JobID JobIDRaw State ExitCode Start Elapsed Timelimit NodeList AllocTRES TotalCPU MaxRSS User Partition
            Account QOS JobName""");

    private static final Table QUEUED = new Table(QueueRow.FIELDS + Queue.FIELDS + "Account QOS");

    /** A long history takes longer than Slurm is usually given. */
    private static final Duration PATIENCE_FOR_A_PERIOD = Duration.ofMinutes(1);

    Found read(UseQuery query, Instant now) {
        var sacct = new ArrayList<>(ACCOUNTED.sacct("--duplicates"));
        var squeue = new ArrayList<>(QueueRow.question(QUEUED, "--states=all"));
        JobRef job = query.job();
        if (job != null) {
            // Neither takes every list of tasks, so they are picked out afterwards.
            String id = (job.tasks() == null || job.tasks().size() == 1 ? job : job.id()).toString();
            sacct.add("--jobs=" + id);
            squeue.add("--jobs=" + id);
        } else {
            sacct.add(query.user() == null ? "--allusers" : "--user=" + query.user());
            sacct.addAll(period(query, now));
            Optional.ofNullable(query.user()).ifPresent(user -> squeue.add("--user=" + user));
        }
        List<Answer> answers = slurm.look(
                job == null
                        ? List.of(
                                Question.aboutLoad(sacct).withPatience(PATIENCE_FOR_A_PERIOD),
                                Question.aboutLoad(squeue))
                        : List.of(Question.aboutJobs(sacct), Question.aboutJobs(squeue)));
        Answer accounts = answers.getFirst();
        Answer controller = answers.getLast();
        if (query.user() != null && accounts.reply().errors().contains("Invalid user")) {
            throw UseQuery.noSuchUser(query.user());
        }
        boolean forgotten = Queue.knowsNone(controller.reply());
        return new Found(
                merged(
                        accounted(accounts.ifGiven().orElse("")),
                        queued(controller.ifGiven().orElse(""))),
                accounts.ifGiven().isPresent() ? null : accounts,
                controller.ifGiven().isPresent() || forgotten ? null : controller);
    }

    /** In whole days before now, which needs no time zone and lets an answer be used again. */
    private static List<String> period(UseQuery query, Instant now) {
        long first = Duration.between(requireNonNullElse(query.since(), Instant.EPOCH.plus(Duration.ofDays(2))), now)
                        .toDays()
                + 1;
        long last = Math.max(
                0, Duration.between(requireNonNullElse(query.until(), now), now).toDays());
        return List.of("--starttime=now-" + first + "days", "--endtime=now" + (last == 0 ? "" : "-" + last + "days"));
    }

    private static List<Run> accounted(String output) {
        return SacctJob.read(ACCOUNTED, output).stream()
                .map(RunReader::accounted)
                .toList();
    }

    private static Run accounted(SacctJob accounted) {
        Table.Row row = accounted.row();
        JobStatus.End end = accounted.end();
        String job = row.text("JobID").contains("+") ? row.text("JobIDRaw") : row.text("JobID");
        JobState state = accounted.stateOfRun();
        return run(row, job, row.text("JobIDRaw"), state, row.text("AllocTRES"), row.time("Start"), end)
                .name(row.text("JobName"))
                .user(row.text("User"))
                .stepFailed(!end.failedSteps().isEmpty())
                // Until the job has ended, only the steps that have are counted.
                .accounted(state.isFinal() ? end.usage() : null)
                .build();
    }

    private static List<Run> queued(String output) {
        return QueueRow.read(QUEUED, output).stream().map(RunReader::queued).toList();
    }

    private static Run queued(QueueRow job) {
        Table.Row row = job.row();
        return run(
                        row,
                        job.ref().toString(),
                        row.text("JobID"),
                        job.state(),
                        row.text("tres-alloc"),
                        row.time("StartTime"),
                        Queue.end(job))
                .name(row.text("Name"))
                .user(row.text("UserName"))
                .restarts(job.count("RestartCnt"))
                .build();
    }

    private static RunBuilder run(
            Table.Row row,
            String job,
            String id,
            JobState state,
            String resources,
            Optional<Instant> start,
            JobStatus.End end) {
        JobStatus.Grant grant =
                state == JobState.PENDING || start.isEmpty() ? null : Values.grant(row.text("NodeList"), resources);
        return RunBuilder.builder()
                .job(job.replaceFirst("%\\d+]$", "]"))
                .id(JobId.parse(id).orElse(new JobId(0)))
                .partition(row.text("Partition"))
                .account(Values.account(row.text("Account")))
                .qos(row.text("QOS"))
                .state(state)
                .exit(end.exit())
                .started(start.filter(_ -> grant != null).orElse(null))
                .elapsed(end.elapsed())
                .limit(requireNonNullElse(end.limit(), TimeLimit.UNLIMITED))
                .grant(grant);
    }

    /** The accounts lag, so the controller has the last word on a run that both know, and on what waits. */
    private static List<Run> merged(List<Run> accounted, List<Run> queued) {
        var byJob = new LinkedHashMap<String, List<Run>>();
        Set<JobId> known = queued.stream().map(Run::id).collect(Collectors.toSet());
        for (Run run : accounted) {
            if (run.started() != null || !known.contains(run.id())) {
                List<Run> runs = runsBefore(run, byJob);
                boolean resized =
                        !runs.isEmpty() && runs.getLast().state() == JobState.RUNNING && run.started() != null;
                runs.add(resized ? run.continuing(runs.removeLast()) : run.withRestarts(runs.size()));
            }
        }
        for (Run run : queued) {
            List<Run> runs = runsBefore(run, byJob);
            if (run.started() != null
                    && !runs.isEmpty()
                    && (run.started().equals(runs.getLast().started())
                            || !runs.getLast().hasEnded())) {
                Run late = runs.removeLast();
                runs.add(late.hasEnded() ? late : run.withStepFailed(late.stepFailed()));
            } else {
                runs.add(run);
            }
        }
        return byJob.values().stream().flatMap(List::stream).toList();
    }

    /** Another user's run, or one of another name, is of an old job that had the same id. */
    private static List<Run> runsBefore(Run run, Map<String, List<Run>> byJob) {
        List<Run> runs = byJob.computeIfAbsent(run.job(), _ -> new ArrayList<>());
        runs.removeIf(old -> !Objects.equals(old.started(), run.started())
                && !(old.user().equals(run.user()) && old.name().equals(run.name())));
        return runs;
    }
}

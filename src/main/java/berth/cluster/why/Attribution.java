package berth.cluster.why;

import static java.util.Objects.requireNonNull;

import berth.cluster.QueueRow;
import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.engine.Layout;
import berth.model.Installation;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Outcome;
import berth.model.Reason;
import berth.model.Refusal;
import berth.model.Text;
import berth.schedule.Admission;
import berth.slurm.HostList;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Sets Slurm's own answers beside berth's, withdraws those of berth's that they refute, and says what was not seen. */
record Attribution(Records records, List<Job> jobs, Layout layout, Optional<Scene> scene) {
    private static final int MOST_NODES_NAMED = 20;
    private static final int MOST_PARTS_NAMED = 5;

    /** Slurm renews its estimate only when backfill reaches the job, so it may be left in the past. */
    private static final Duration STALE = Duration.ofMinutes(1);

    Explanation apply(Explanation explained) {
        return explained.withCases(explained.cases().stream()
                .map(each -> attributed(each, explained))
                .toList());
    }

    private Case attributed(Case told, Explanation explained) {
        Job job = jobs.stream()
                .filter(each -> each.state() == told.state() && told.jobs().matches(each))
                .max(Comparator.comparingInt(Job::restarts))
                .orElseThrow();
        Optional<QueueRow> row = records.queued().stream()
                .filter(each -> each.id().equals(job.id()))
                .findFirst();
        var notes = new ArrayList<>(told.notes());
        Case result = told.withCauses(told.causes().stream()
                .map(cause -> cause.withSource(Explanation.Source.SLURM))
                .toList());
        if (told.waiting() != null) {
            waitNotes(told.waiting(), job).forEach(notes::add);
            result = result.withWaiting(waiting(told.waiting(), row.orElseThrow(), job, explained.taken()));
        } else if (told.state().isFinal() && !explained.array()) {
            endNotes(job, row.isEmpty()).forEach(notes::add);
        }
        otherParts(job).forEach(notes::add);
        return result.withNotes(notes);
    }

    private Explanation.Wait waiting(Explanation.Wait wait, QueueRow row, Job job, Instant now) {
        Optional<Explanation.Start> slurms = slurmsStart(row, now);
        var unseen = new ArrayList<>(unseen());
        Optional<String> beyond = beyondBerth(wait, row, job, now);
        beyond.ifPresent(unseen::add);
        Explanation.Wait sound = beyond.isPresent() ? wait.withStart(null) : wait;
        // The accounts that berth knows are the user's own, so it cannot try changes to another's job.
        sound = beyond.isPresent() || !isOwn(job)
                ? sound.withChanges(List.of()).withSearch(Explanation.Search.NOT_MADE)
                : sound.withChanges(wait.changes().stream()
                        .filter(change -> slurms.map(
                                        start -> change.start().time().isBefore(start.time()))
                                .orElse(true))
                        .toList());
        return sound.withSlurm(new Explanation.SlurmsView(row.reason(), slurms.orElse(null), unseen));
    }

    /** A job that is held has no priority, and keeps the estimate that it had before. */
    private static Optional<Explanation.Start> slurmsStart(QueueRow row, Instant now) {
        return row.row()
                .time("StartTime")
                .filter(time -> row.priority() > 0 && time.isAfter(now.minus(STALE)))
                .map(time -> new Explanation.Start(
                        time,
                        row.row().text("Partition"),
                        row.value("SchedNodes").orElse(""),
                        List.of()));
    }

    /** Why berth's scheduler is not to be believed about this job. */
    private Optional<String> beyondBerth(Explanation.Wait wait, QueueRow row, Job job, Instant now) {
        if (row.value("HetJobID").isPresent()) {
            return Optional.of("when all parts of a heterogeneous job can start together");
        }
        if (row.value("Feature").isPresent() && QueuedRequest.constraint(row).isEmpty()) {
            return Optional.of("which nodes meet the constraint " + row.row().text("Feature"));
        }
        String type = job.demand().resources().gpuType();
        if (type != null
                && wait.start() != null
                && !wait.start().gpuTypes().stream().allMatch(type::equalsIgnoreCase)) {
            return Optional.of(
                    "when it gets GPUs of just the type " + type + ", on nodes that also have others of a like name");
        }
        boolean fitsNow = wait.start() != null && !wait.start().time().isAfter(now);
        return fitsNow && !row.reason().equals("PENDING")
                ? Optional.of(
                        "what holds it up: by all that it reads, the job fits now, so Slurm may be about to start it")
                : Optional.empty();
    }

    private List<String> unseen() {
        var unseen = new ArrayList<String>();
        Installation slurm = requireNonNull(layout.site().slurm());
        if (slurm.hidesJobs()) {
            unseen.add("other users' jobs, which this site hides; any that wait may go first");
        }
        List<String> nodes = scene.map(Scene::unseenNodes).orElse(List.of());
        if (!nodes.isEmpty()) {
            unseen.add("the jobs that hold part of %s, which it takes never to end"
                    .formatted(nodes.size() > MOST_NODES_NAMED ? nodes.size() + " nodes" : HostList.fold(nodes)));
        }
        if (!slurm.accountsKnown()) {
            unseen.add("the limits of accounts and QOS, since Slurm's accounting is off or did not answer");
        }
        return unseen;
    }

    private Stream<String> waitNotes(Explanation.Wait wait, Job job) {
        if (!(wait.reason() instanceof Reason.Reported reported)) {
            return Stream.empty();
        }
        if (reported.isForNodes()) {
            return scene
                    .map(Scene::ahead)
                    .filter(count -> count > 0)
                    .map(count -> "ahead of it in its partition: " + Text.count(count, "waiting job"))
                    .stream();
        }
        try {
            if (isOwn(job)) {
                var _ = Admission.of(job.request(), layout.user(), layout.site(), layout.upkeep());
            }
            return Stream.empty();
        } catch (Refusal refusal) {
            return Stream.of("as berth reads the cluster's limits: "
                    + refusal.getMessage().replace("\n", "; "));
        }
    }

    private List<String> endNotes(Job job, boolean forgotten) {
        var notes = new ArrayList<String>();
        records.accounted().orElse(List.of()).stream()
                .filter(run -> run.id().equals(job.id()) && run.restarts() == job.restarts())
                .flatMap(run -> run.cancellersUid().stream())
                .forEach(uid -> notes.add("it was cancelled by "
                        + (uid == layout.user().uid()
                                ? "you"
                                : uid == 0 ? "root, or by Slurm itself" : "the user with uid " + uid)));
        if (job.run() != null && records.accounted().isEmpty()) {
            notes.add("Slurm's accounting is off or did not answer, so nothing is known of its steps");
        }
        if (job.outcome().filter(Outcome::ran).isPresent()
                && forgotten
                && job.request().batch()
                && job.state() != JobState.COMPLETED) {
            notes.add(
                    "the controller has forgotten it, so berth took its output's name from its command and its script as that is now");
        }
        return notes;
    }

    /** Slurm answers for all parts of a heterogeneous job when it is asked about the first. */
    private Stream<String> otherParts(Job job) {
        return jobs.stream()
                .filter(other -> !other.family().equals(job.family()) && other.restarts() == job.restarts())
                .sorted(Comparator.comparing(Job::id))
                .limit(MOST_PARTS_NAMED)
                .map(other -> "it is heterogeneous, and its part %1$s is %2$s; `berth why %1$s` explains that"
                        .formatted(other.id(), other.state()));
    }

    private boolean isOwn(Job job) {
        return job.origin().user().equals(layout.user());
    }
}

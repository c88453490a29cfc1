package berth.advice.why;

import berth.engine.Explanation;
import berth.engine.Explanation.Case;
import berth.engine.Snapshot;
import berth.model.Allocation;
import berth.model.Backdrop;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Reason;
import berth.model.Share;
import berth.model.Site;
import berth.schedule.WhatIf;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.Times;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains jobs that wait. All of them share one allowance of work. */
final class WaitExplainer {
    private static final int MOST_HOLDERS = 5;

    private final Snapshot snapshot;
    private final ZoneId zone;
    private final WhatIf whatIf;

    WaitExplainer(Snapshot snapshot, ZoneId zone, double effort) {
        this.snapshot = snapshot;
        this.zone = zone;
        this.whatIf = new WhatIf(
                snapshot.site(),
                snapshot.upkeep(),
                snapshot.ledger(),
                snapshot.jobs().stream().filter(job -> !job.state().isFinal()).toList(),
                snapshot.taken(),
                effort);
    }

    /** {@code job} is the first of the case's. Without {@code mayForesee} it has no estimate and no changes. */
    Case explain(Case plain, Job job, boolean mayForesee) {
        Reason reason = snapshot.reasonFor(job).orElse(new Reason.Reported("PENDING"));
        boolean foresee = mayForesee && !(reason instanceof Reason.Reported reported && !reported.isForNodes());
        WhatIf.Answer asItIs = foresee ? whatIf.asItIs(plain.jobs()) : new WhatIf.Answer(null, snapshot.taken());
        List<Job> holders = new Blockers(snapshot, job).behind(reason, Optional.ofNullable(asItIs.run()));
        var notes = new ArrayList<>(plain.notes());
        notes.addAll(new WaitNotes(snapshot, job, zone).on(reason));
        if (asItIs.run() == null && foresee) {
            whyNoEstimate(asItIs, holders).ifPresent(notes::add);
        }
        boolean searches = asItIs.notBefore().isAfter(snapshot.taken());
        var ladders = new EditLadders(snapshot.site(), job, snapshot.taken());
        List<Explanation.Change> changes = searches ? changes(plain.jobs(), job, ladders, asItIs) : List.of();
        return plain.withNotes(notes)
                .withWaiting(new Explanation.Wait(
                        reason,
                        holders.stream()
                                .limit(MOST_HOLDERS)
                                .map(WaitExplainer::holder)
                                .toList(),
                        Math.max(0, holders.size() - MOST_HOLDERS),
                        asItIs.run() == null ? null : start(asItIs.run()),
                        changes,
                        !searches || !ladders.gateRemovals().isEmpty()
                                ? Explanation.Search.NOT_MADE
                                : whatIf.isSpent() ? Explanation.Search.CUT_SHORT : Explanation.Search.COMPLETE,
                        null));
    }

    private Optional<String> whyNoEstimate(WhatIf.Answer answer, List<Job> holders) {
        if (!answer.notBefore().equals(Instant.MAX)) {
            String bound = "; if jobs use all their time, it starts after " + Times.date(answer.notBefore(), zone);
            return Optional.of(
                    "it is too far down the queue for " + (snapshot.site().isRealCluster() ? "berth's" : "an")
                            + " estimate" + (answer.notBefore().isAfter(snapshot.taken()) ? bound : ""));
        }
        return holders.stream().anyMatch(holder -> Blockers.end(holder).equals(Instant.MAX))
                ? Optional.of("a job in its way has no time limit, so nobody can say when that ends")
                : Optional.empty();
    }

    private List<Explanation.Change> changes(JobRef named, Job job, EditLadders ladders, WhatIf.Answer asItIs) {
        var trials = new EditTrials(whatIf, snapshot.site(), job, named);
        return new EditSearch(
                        trials,
                        ladders.gateRemovals().isEmpty() ? ladders.all() : ladders.gateRemovals(),
                        snapshot.taken())
                .soonerThan(asItIs.notBefore()).stream()
                        .map(proof -> change(proof, job, trials.command(proof.edits())))
                        .toList();
    }

    private Explanation.Change change(EditSearch.Proof proof, Job job, Optional<String> command) {
        List<Edit> edits = proof.edits();
        Demand demand = proof.run().demand();
        var catches = new ArrayList<String>();
        edits.forEach(edit -> Optional.ofNullable(edit.caveat()).ifPresent(catches::add));
        if (job.demand().timeLimit().exceeds(demand.timeLimit())
                && edits.stream().noneMatch(edit -> edit.topic() == Edit.Topic.TIME)) {
            catches.add("its time limit becomes " + Times.limit(demand.timeLimit(), Times::full));
        }
        if (isPreemptible(demand.partition()) && job.partitions().stream().noneMatch(this::isPreemptible)) {
            catches.add("jobs in that partition can be preempted");
        }
        if (command.isEmpty() && hasDependents(job)) {
            catches.add("the jobs that depend on it must be given its new id");
        }
        return new Explanation.Change(
                Edit.words(edits),
                edits.stream().flatMap(edit -> Stream.ofNullable(edit.option())).toList(),
                edits.stream()
                        .flatMap(edit -> Stream.ofNullable(edit.dropped()))
                        .toList(),
                command.orElse(null),
                start(proof.run()),
                catches);
    }

    private boolean isPreemptible(String name) {
        Site site = snapshot.site();
        return site.partition(name)
                .filter(partition -> !site.preemptorsOf(partition).isEmpty())
                .isPresent();
    }

    private boolean hasDependents(Job job) {
        return snapshot.jobs().stream()
                .filter(other -> other.state() == JobState.PENDING)
                .flatMap(other -> Stream.ofNullable(other.request().queueing().dependencies()))
                .anyMatch(dependencies -> dependencies.jobs().stream().anyMatch(awaited -> awaited.matches(job)));
    }

    private static Explanation.Start start(Job.Run run) {
        return new Explanation.Start(
                run.started(),
                run.demand().partition(),
                HostList.fold(run.allocation().nodes()),
                run.allocation()
                        .devices()
                        .flatMap(device -> Stream.ofNullable(device.type()))
                        .distinct()
                        .toList());
    }

    private static Explanation.Holder holder(Job job) {
        Allocation held = job.allocation().orElseThrow();
        Instant end = Blockers.end(job);
        return new Explanation.Holder(
                JobText.id(job),
                job.origin().user().name(),
                Backdrop.includes(job),
                HostList.fold(held.nodes()),
                held.cpuCount(),
                held.memory(),
                held.deviceCount(),
                held.shares().stream().mapToInt(Share::shards).sum(),
                end.equals(Instant.MAX) ? null : end);
    }
}

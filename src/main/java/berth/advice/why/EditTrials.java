package berth.advice.why;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.model.Allocation;
import berth.model.Device;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.Request;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.schedule.WhatIf;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has the scheduler try changes to one job, each made the way in which its owner would have to make it. */
final class EditTrials {
    private final WhatIf whatIf;
    private final Site site;
    private final Job job;
    private final JobRef named;
    private final Set<Device.Maker> makers;

    /** {@code named} is the job, or those of an array's tasks that wait as it does. */
    EditTrials(WhatIf whatIf, Site site, Job job, JobRef named) {
        this.whatIf = whatIf;
        this.site = site;
        this.job = job;
        this.named = named;
        this.makers = job.demands().stream()
                .flatMap(demand -> demand.suitableNodes(site).stream()
                        .flatMap(node -> node.devices().stream().filter(device -> demand.accepts(node, device))))
                .map(Device::maker)
                .collect(Collectors.toSet());
    }

    /** Empty unless the job then starts before the horizon, somewhere that suits it. */
    Optional<EditSearch.Proof> run(List<Edit> edits, Instant horizon) {
        return start(edits, horizon)
                .filter(run -> suits(run.allocation()) && hasTheTypeAskedFor(run) && hasTimeToSpare(edits, run))
                .map(run -> new EditSearch.Proof(List.copyOf(edits), run));
    }

    /** What makes the change where the job waits. Empty if it must be submitted again. */
    Optional<String> command(List<Edit> edits) {
        if (!isInPlace(edits)) {
            return Optional.empty();
        }
        String id = Text.shellQuoted(named.toString());
        var commands = new StringJoiner("; ");
        String fields =
                edits.stream().flatMap(edit -> Stream.ofNullable(edit.field())).collect(joining(" "));
        if (!fields.isEmpty()) {
            commands.add("scontrol update JobId=" + id + " " + fields);
        }
        if (has(edits, Edit.Topic.HOLD)) {
            commands.add("scontrol release " + id);
        }
        return Optional.of(commands.toString());
    }

    private Optional<Job.Run> start(List<Edit> edits, Instant horizon) {
        Request request = Edit.applied(edits, job.request());
        boolean unthrottled = has(edits, Edit.Topic.THROTTLE);
        if (isInPlace(edits)) {
            return Optional.ofNullable(whatIf.changed(
                            named,
                            changes -> {
                                var _ = changes.update(named, _ -> request);
                                if (unthrottled) {
                                    var _ = changes.throttle(named.id(), 0);
                                }
                            },
                            horizon)
                    .run());
        }
        Request.Array tasks = job.array() == null
                ? null
                : new Request.Array(
                        requireNonNull(named.tasks()),
                        unthrottled ? 0 : job.array().throttle());
        return Optional.ofNullable(whatIf.resubmitted(named, job.origin(), request.withArray(tasks), horizon)
                .run());
    }

    /** A time limit that only just fits a gap would no longer fit it once the user had typed it. */
    private boolean hasTimeToSpare(List<Edit> edits, Job.Run run) {
        TimeLimit limit = run.demand().timeLimit();
        if (!has(edits, Edit.Topic.TIME)
                || !site.longestTime(job.origin().user().name(), run.demand()).exceeds(limit)) {
            return true;
        }
        List<Edit> longer = edits.stream()
                .map(edit -> edit.topic() == Edit.Topic.TIME ? EditLadders.time(limit.minutes() + 1, 0) : edit)
                .toList();
        return start(longer, run.started().plusNanos(1)).isPresent();
    }

    /** berth's scheduler takes "a100" to mean "a100_3g.20gb" too. Slurm does not. */
    private boolean hasTheTypeAskedFor(Job.Run run) {
        String type = run.demand().resources().gpuType();
        return type == null
                || !site.isRealCluster()
                || run.allocation().devices().allMatch(device -> type.equalsIgnoreCase(device.type()));
    }

    /** A program is built for one maker's GPUs, and one that needs none is not sent to nodes that are kept for them. */
    private boolean suits(Allocation allocation) {
        if (makers.isEmpty()) {
            Set<String> names = Set.copyOf(allocation.nodes());
            return job.demand().leastGpus() > 0
                    || site.nodes().stream()
                            .noneMatch(node -> names.contains(node.name())
                                    && !node.devices().isEmpty());
        }
        return allocation.devices().allMatch(device -> makers.contains(device.maker()));
    }

    private boolean isInPlace(List<Edit> edits) {
        return edits.stream()
                .allMatch(edit -> edit.topic() == Edit.Topic.HOLD
                        || (edit.field() != null && !(site.isRealCluster() && isBeyondRealScontrol(edit))));
    }

    /** A real scontrol cannot take back {@code --exclusive}, nor one option in favour of another. */
    private static boolean isBeyondRealScontrol(Edit edit) {
        return edit.topic() == Edit.Topic.EXCLUSIVE || (edit.option() != null && edit.dropped() != null);
    }

    private static boolean has(List<Edit> edits, Edit.Topic topic) {
        return edits.stream().anyMatch(edit -> edit.topic() == topic);
    }
}

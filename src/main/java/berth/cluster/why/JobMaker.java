package berth.cluster.why;

import berth.cluster.QueueRow;
import berth.engine.Layout;
import berth.model.Allocation;
import berth.model.ArrayPart;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobId;
import berth.model.Node;
import berth.model.Origin;
import berth.model.Partition;
import berth.model.Qos;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.model.Step;
import berth.model.TimeLimit;
import berth.model.User;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes berth's jobs of Slurm's. They are not put through admission, since Slurm has accepted them. */
final class JobMaker {
    private final Layout layout;
    private final int mostGpus;
    private final Map<String, List<String>> lookAlikes = new HashMap<>();

    JobMaker(Layout layout) {
        this.layout = layout;
        this.mostGpus = layout.site().nodes().stream()
                .mapToInt(node -> node.devices().size())
                .max()
                .orElse(0);
    }

    Site site() {
        return layout.site();
    }

    /** As it was, or is, before it starts. */
    Job waiting(QueueRow row) {
        return waiting(
                row.id(),
                row.tasks()
                        .map(tasks -> part(
                                row.family(),
                                tasks,
                                row.row().number("ArrayTaskID").isPresent()))
                        .orElse(null),
                row.row().text("UserName"),
                inQos(new QueuedRequest(row, mostGpus).request(), row.row().text("QOS")),
                row.row().time("SubmitTime").orElse(layout.taken()));
    }

    Job waiting(JobId id, @Nullable ArrayPart array, String user, Request request, Instant submitted) {
        User owner = user.equals(layout.user().name()) ? layout.user() : new User(user, -1, "", -1);
        List<Demand> demands = (request.partitions().isEmpty() ? List.of("") : request.partitions())
                .stream().map(partition -> demand(request, partition)).toList();
        return Job.submitted(id, new Origin("", owner, "", request.folder(), 0), request, demands, submitted)
                .withArray(array);
    }

    static ArrayPart part(JobId family, Request.Array tasks, boolean single) {
        return ArrayPart.of(family, tasks).withSingle(single);
    }

    /** Where the site's QOS are not known, all jobs have its one stand-in. */
    Request inQos(Request request, String qos) {
        return request.withQueueing(request.queueing()
                .withQos(layout.site().policy().qos(qos).map(Qos::name).orElse(null)));
    }

    /** The nodes whose GPUs berth's scheduler would take for this type, as "a100_3g.20gb" for "a100", and Slurm not. */
    List<String> lookAlikes(@Nullable String type) {
        return type == null
                ? List.of()
                : lookAlikes.computeIfAbsent(
                        type,
                        _ -> layout.site().nodes().stream()
                                .filter(node -> node.devices().stream().anyMatch(device -> device.isOfType(type))
                                        && node.devices().stream()
                                                .noneMatch(device -> type.equalsIgnoreCase(device.type())))
                                .map(Node::name)
                                .toList());
    }

    /** Running in its first partition, with one step that stands for all its work. */
    static Job started(Job waiting, Allocation held, Instant start) {
        return waiting.withQueueing(queueing -> queueing.withDependencies(null))
                .started(
                        new Job.Run(waiting.demand(), held, start, ""),
                        new Step(Step.BATCH, "", "batch", held, List.of(), false, TimeLimit.UNLIMITED, start, null));
    }

    private Demand demand(Request request, String partition) {
        Site site = layout.site();
        Resources resources = request.resources().resolved();
        boolean wholeNodes =
                site.partition(partition).filter(Partition::exclusive).isPresent();
        return new Demand(
                partition,
                request.queueing().account(),
                Optional.ofNullable(request.queueing().qos())
                        .orElse(site.policy().qos().getFirst().name()),
                Optional.ofNullable(request.timeLimit()).orElse(TimeLimit.UNLIMITED),
                resources.withExclusive(resources.exclusive() || wholeNodes),
                request.placement());
    }
}

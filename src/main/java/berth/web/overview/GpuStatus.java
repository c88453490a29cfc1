package berth.web.overview;

import static java.util.Objects.requireNonNull;

import berth.device.Metric;
import berth.engine.JobPage;
import berth.engine.NodeList;
import berth.engine.Survey;
import berth.usage.Activity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One accelerator.
 *
 * @param surveyed null where it cannot be read from here, as when another user's job has it on a cluster
 * @param holders empty also where it is not known which of the node's jobs has it
 */
record GpuStatus(NodeList.Gpu listed, Shade shade, Survey.@Nullable Entry surveyed, List<JobPage.Entry> holders) {
    static GpuStatus of(NodeList.Gpu gpu, NodeList.Entry node, List<Survey.Entry> devices, List<JobPage.Entry> jobs) {
        Survey.Entry surveyed = devices.stream()
                .filter(device -> node.indicesKnown()
                        && device.card().device().index() == gpu.device().index())
                .findFirst()
                .orElse(null);
        Shade shade = switch (gpu.use()) {
            case IDLE -> node.isFree(gpu) ? Shade.FREE : NodeStatus.isOut(node) ? Shade.OUT : Shade.CLOSED;
            case HELD, SHARED ->
                surveyed != null && Activity.of(gpu.device().maker(), surveyed.reading()) == Activity.IDLE
                        ? Shade.IDLE
                        : Shade.BUSY;
            case OCCUPIED -> Shade.CLOSED;
            case DRAINED, FAULTY -> Shade.OUT;
        };
        return new GpuStatus(gpu, shade, surveyed, shade.isHeld() ? holders(gpu, surveyed, jobs) : List.of());
    }

    private static List<JobPage.Entry> holders(
            NodeList.Gpu gpu, Survey.@Nullable Entry surveyed, List<JobPage.Entry> jobs) {
        if (surveyed != null) {
            return jobs.stream()
                    .filter(job -> surveyed.holders().stream()
                            .anyMatch(holder -> holder.job().equals(job.status().name())))
                    .toList();
        }
        List<JobPage.Entry> candidates = jobs.stream()
                .filter(job -> job.size().gpus() + job.size().shards() > 0)
                .toList();
        return jobs.size() == 1
                ? jobs
                : candidates.stream()
                        .filter(job -> candidates.size() == 1
                                || requireNonNull(job.status().grant())
                                        .indices()
                                        .contains(gpu.device().index()))
                        .toList();
    }

    String model() {
        return surveyed == null ? listed.model() : surveyed.card().model();
    }

    Optional<Double> value(Metric metric) {
        return Optional.ofNullable(surveyed).flatMap(device -> device.reading().value(metric));
    }

    /** Where no job is named for it. */
    String words() {
        if (surveyed != null && !surveyed.outages().isEmpty() && !shade.isHeld() && shade != Shade.FREE) {
            return surveyed.outages().getFirst().reason();
        }
        return switch (listed.use()) {
            case OCCUPIED -> "used outside any job";
            case DRAINED -> "drained";
            case FAULTY -> "faulty";
            case SHARED -> "shared";
            case IDLE, HELD -> shade.title;
        };
    }
}

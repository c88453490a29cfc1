package berth.web.overview;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.engine.JobPage;
import berth.engine.JobQuery;
import berth.engine.JobStatus;
import berth.engine.NodeList;
import berth.engine.Survey;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Text;
import berth.slurm.HostList;
import berth.web.CachedTarget;
import berth.web.Link;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One node, with all that is known of what goes on there.
 *
 * @param built null if the target does not tell its nodes' sizes
 * @param jobs those that hold some of it
 */
record NodeStatus(NodeList.Entry entry, @Nullable Node built, List<GpuStatus> gpus, List<JobPage.Entry> jobs) {
    /** Parts of the states that sinfo spells. A star marks a node that does not respond. */
    private static final List<String> OUT_OF_SERVICE =
            List.of("down", "drain", "fail", "maint", "inval", "unknown", "*");

    /** In the site's order. A simulated device has no readings, so they are not asked for. */
    static List<NodeStatus> all(CachedTarget target) {
        NodeList nodes = target.nodes();
        var built = new HashMap<String, Node>();
        target.layout().ifPresent(layout -> layout.site().nodes().forEach(node -> built.put(node.name(), node)));
        var jobs = new HashMap<String, List<JobPage.Entry>>();
        for (JobPage.Entry job : running(target)) {
            JobStatus.Grant grant = job.status().grant();
            for (String node : grant == null ? List.<String>of() : HostList.expand(grant.nodes())) {
                jobs.computeIfAbsent(node, _ -> new ArrayList<>()).add(job);
            }
        }
        Map<String, List<Survey.Entry>> surveyed = nodes.simulated()
                ? Map.of()
                : target.survey().devices().stream().collect(Collectors.groupingBy(Survey.Entry::node));
        return nodes.nodes().stream()
                .map(node -> {
                    List<JobPage.Entry> own = jobs.getOrDefault(node.name(), List.of());
                    List<Survey.Entry> devices = surveyed.getOrDefault(node.name(), List.of());
                    return new NodeStatus(
                            node,
                            built.get(node.name()),
                            node.gpus().stream()
                                    .map(gpu -> GpuStatus.of(gpu, node, devices, own))
                                    .toList(),
                            own);
                })
                .toList();
    }

    private static List<JobPage.Entry> running(CachedTarget target) {
        return target.jobs(JobQuery.LATEST
                        .withStates(Set.of(JobState.RUNNING, JobState.COMPLETING))
                        .withLimit(JobQuery.LARGEST_PAGE))
                .jobs();
    }

    static boolean isOut(NodeList.Entry node) {
        return OUT_OF_SERVICE.stream().anyMatch(node.state()::contains);
    }

    String name() {
        return entry.name();
    }

    Link link() {
        return Link.to("nodes", name());
    }

    /** "4 × a100", by which nodes are grouped. */
    String kind() {
        Map<String, Long> counts = gpus.stream()
                .collect(Collectors.groupingBy(gpu -> gpu.listed().model(), LinkedHashMap::new, Collectors.counting()));
        return counts.isEmpty()
                ? "No accelerators"
                : counts.entrySet().stream()
                        .map(model -> model.getValue() + " × " + model.getKey())
                        .collect(joining(", "));
    }

    /** The part of its GPUs that jobs hold; or, where it has none, of its CPUs. */
    double fullness() {
        return gpus.isEmpty()
                ? cpusHeld()
                        .map(held -> (double) held / requireNonNull(built).cpuCount())
                        .orElse(jobs.isEmpty() ? 0.0 : 1.0)
                : (double) gpus.stream().filter(gpu -> gpu.shade().isHeld()).count() / gpus.size();
    }

    Optional<Integer> cpusHeld() {
        return built == null || entry.idleCpus() == null
                ? Optional.empty()
                : Optional.of(Math.max(0, built.cpuCount() - entry.idleCpus()));
    }

    /** What most needs to be seen, where one colour stands for the whole node. */
    Shade shade() {
        List<Shade> shades = gpus.stream().map(GpuStatus::shade).toList();
        if (isOut(entry) || shades.contains(Shade.OUT)) {
            return Shade.OUT;
        }
        if (fullness() == 0) {
            return entry.closed().isPresent() ? Shade.CLOSED : Shade.FREE;
        }
        return shades.contains(Shade.IDLE) ? Shade.IDLE : Shade.BUSY;
    }

    String users() {
        return jobs.stream().map(JobPage.Entry::user).distinct().sorted().collect(joining(", "));
    }

    /** "gpu01, mixed: 1 of 4 GPUs free; ada, bob". */
    String summary() {
        String free = gpus.isEmpty()
                ? entry.idleCpus() == null ? "" : ": " + Text.count(entry.idleCpus(), "CPU") + " free"
                : ": " + entry.free() + " of " + Text.count(gpus.size(), "GPU") + " free";
        return name() + ", " + entry.state() + free
                + entry.closed().map(cause -> "; " + cause).orElse("")
                + (jobs.isEmpty() ? "" : "; " + users());
    }
}

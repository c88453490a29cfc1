package berth.advice.check.body;

import berth.advice.check.Subject;
import berth.engine.Layout;
import berth.model.Device;
import berth.model.Gpus;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the job would hold, as far as its request and the target settle that.
 *
 * @param partitions those that it may run in; none where the target cannot tell, or has no such partition
 * @param candidates their nodes that would do
 * @param knowsTiles false on a real cluster or its snapshot, since Slurm knows only whole GPUs
 */
record JobShape(
        Request request, Resources resources, List<Partition> partitions, List<Node> candidates, boolean knowsTiles) {
    private static final String[] SIZE = {
        "nodes",
        "nodelist",
        "ntasks",
        "ntasks-per-node",
        "ntasks-per-gpu",
        "cpus-per-task",
        "exclusive",
        "partition",
        "gres",
        "gpus",
        "gpus-per-node",
        "gpus-per-task",
        "tres-per-task"
    };
    /** A job of several parts, or one that submits itself with options of its own. */
    private static final Pattern ASKS_ELSEWHERE =
            Pattern.compile("(?m)^#SBATCH[ \\t]++(het|pack)job|\\bsbatch[ \\t]++-[^\\n]{0,400}\\$\\{?(0|BASH_SOURCE)");

    private static final Pattern INTEL = Pattern.compile("(?i)xpu|pvc|intel|oneapi");

    private static final Subject.Derived<Optional<JobShape>> READ = JobShape::read;

    /** Empty if what the author means to ask for is in doubt. */
    static Optional<JobShape> of(Subject subject) {
        return subject.get(READ);
    }

    private static Optional<JobShape> read(Subject subject) {
        if (subject.doubts(SIZE) || ASKS_ELSEWHERE.matcher(subject.text()).find()) {
            return Optional.empty();
        }
        Request request = subject.request();
        Optional<Site> site = subject.layout().map(Layout::site);
        List<Partition> partitions = site.stream()
                .flatMap(known -> request.partitions().isEmpty()
                        ? Stream.of(known.defaultPartition())
                        : request.partitions().stream().flatMap(name -> known.partition(name).stream()))
                .toList();
        Resources resources = request.resources().resolved();
        List<Node> candidates = partitions.stream()
                .flatMap(partition -> site.orElseThrow().nodesOf(partition).stream())
                .filter(node -> request.placement().allows(node))
                .filter(node -> !asksForGpus(resources)
                        || node.devices().stream().anyMatch(gpu -> gpu.isOfType(resources.gpuType())))
                .toList();
        return Optional.of(new JobShape(
                request,
                resources,
                partitions,
                candidates,
                site.map(Site::slurm).isEmpty()));
    }

    /** Whether the target says where the job would run. */
    boolean placed() {
        return !candidates.isEmpty();
    }

    boolean wholeNodes() {
        return resources.exclusive() || partitions.stream().anyMatch(Partition::exclusive);
    }

    int leastNodes() {
        return Math.max(resources.leastNodes(), request.placement().required().size());
    }

    /** Empty where the scheduler may spread the job as it likes. */
    Optional<Integer> mostNodes() {
        if (resources.nodes() != null) {
            return Optional.of(Math.max(resources.nodes().most(), leastNodes()));
        }
        boolean free = (resources.tasks() != null && resources.tasks() > 1 && resources.tasksPerNode() == null)
                || (resources.gpusInAll() != null && resources.gpusInAll().count() > 1 && resources.tasks() == null);
        return free && candidates.size() != 1 ? Optional.empty() : Optional.of(leastNodes());
    }

    /** The job's number of nodes, if only one number is possible. */
    Optional<Integer> nodes() {
        return mostNodes().filter(most -> most == leastNodes());
    }

    boolean namesTasks() {
        return resources.tasks() != null || resources.tasksPerNode() != null;
    }

    Optional<Long> tasks() {
        return resources.tasks() != null ? Optional.of((long) resources.tasks()) : nodes().map(resources::tasksOn);
    }

    /** How many of a launcher's processes the fullest node is sure to get; 1 where that is unknown. */
    long ranksOnANode(Call launcher, Optional<Integer> jobNodes) {
        CallOptions options = launcher.options();
        boolean isSrun = launcher.kind() == Call.Kind.SRUN;
        Optional<CallOptions.Option> inAll = isSrun ? options.get("ntasks") : options.get("n", "np", "c");
        Optional<CallOptions.Option> onEach =
                isSrun ? options.get("ntasks-per-node") : options.get("N", "ppn", "perhost", "npernode");
        // srun lets its other counts outrank that for each node, and mpirun does not.
        if (onEach.isPresent() && !(isSrun && options.has("ntasks", "nodes"))) {
            return onEach.get().count().orElse(1);
        }
        Optional<Integer> nodes = options.has("nodes") ? options.count("nodes") : jobNodes;
        boolean asTheJob =
                inAll.map(option -> option.last().reads("SLURM_NTASKS")).orElse(!options.has("nodes"));
        Optional<Long> ranks =
                asTheJob ? tasks() : inAll.flatMap(CallOptions.Option::count).map(Long::valueOf);
        return ranks.flatMap(all -> nodes.map(count -> Math.ceilDiv(all, count)))
                .orElse(1L);
    }

    /** The job's CPUs, if it gets just those that its tasks ask for. */
    Optional<Long> cpus() {
        boolean more = wholeNodes()
                || resources.cpusPerGpu() != null
                || resources.cpusPerNode() != null
                || (asksForGpus()
                        && resources.cpusPerTask() == null
                        && partitions.stream().anyMatch(partition -> partition.defaultCpusPerGpu() != null));
        return more || !(placed() || namesTasks())
                ? Optional.empty()
                : tasks().map(tasks -> tasks * resources.cpusForEachTask());
    }

    boolean asksForGpus() {
        return asksForGpus(resources);
    }

    private static boolean asksForGpus(Resources resources) {
        return resources.gpusOn(1) > 0 || resources.shards() != null;
    }

    boolean hasGpus() {
        return asksForGpus() || (wholeNodes() && devices().findAny().isPresent());
    }

    /** The GPUs that it asks for on each node, or gets with whole nodes, if that is one number and not zero. */
    Optional<Integer> gpusPerNode() {
        if (wholeNodes()) {
            List<Integer> sizes = candidates.stream()
                    .map(node -> node.devices().size())
                    .distinct()
                    .toList();
            return sizes.size() == 1 && sizes.getFirst() > 0 ? Optional.of(sizes.getFirst()) : Optional.empty();
        }
        if (resources.gpusOnEachNode() > 0) {
            return Optional.of(resources.gpusOnEachNode());
        }
        return nodes().filter(nodes -> resources.gpusOn(nodes) > 0 && resources.gpusOn(nodes) % nodes == 0)
                .map(nodes -> (int) Math.min(Integer.MAX_VALUE, resources.gpusOn(nodes) / nodes));
    }

    /** As {@link #gpusPerNode}, or else all of the job's, which may be on one node. */
    Optional<Integer> mostGpusOnANode() {
        return gpusPerNode()
                .or(() -> wholeNodes()
                        ? Optional.empty()
                        : Optional.ofNullable(resources.gpusInAll()).map(Gpus::count));
    }

    /** How many devices a program may see for each GPU. Where the nodes are unknown, the script's words are a hint. */
    int mostTiles(String text) {
        return devices()
                .mapToInt(
                        gpu -> knowsTiles || gpu.maker() != Device.Maker.INTEL ? gpu.tiles() : Math.max(2, gpu.tiles()))
                .max()
                .orElseGet(() -> INTEL.matcher(text).find() ? 2 : 1);
    }

    /** Whether it is certain that the job could land on a node that has GPUs, or else CPUs, left for other jobs. */
    boolean sharesNodes() {
        if (wholeNodes() || !placed()) {
            return false;
        }
        if (!asksForGpus()) {
            return cpus().filter(cpus ->
                            candidates.stream().anyMatch(node -> cpus < (long) node.cpuCount() * leastNodes()))
                    .isPresent();
        }
        long most = gpusPerNode()
                .map(Long::valueOf)
                .orElseGet(() -> Math.ceilDiv(resources.gpusOn(leastNodes()), leastNodes()));
        return candidates.stream().anyMatch(node -> node.devices().size() > most);
    }

    boolean mayUse(Device.Maker maker) {
        return hasGpus() && (!placed() || devices().anyMatch(gpu -> gpu.maker() == maker));
    }

    Stream<Device> devices() {
        return candidates.stream().flatMap(node -> node.devices().stream());
    }
}

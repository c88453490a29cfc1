package berth.cluster.sampling;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import berth.engine.JobStatus;
import berth.model.Demand;
import berth.model.Memory;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Placement;
import berth.model.Request;
import berth.model.Resources;
import berth.model.Site;
import berth.slurm.HostList;
import berth.usage.GpuUse;
import berth.usage.HostUse;
import berth.usage.JobUse;
import berth.usage.JobUseBuilder;
import berth.usage.NodeSums;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins what Slurm knows of a run that has started with its nodes' samples, of which there may be none. */
record SampledJob(Run run, List<SampleFile> files) {
    JobUse use(Optional<Site> site) {
        JobStatus.Grant held = requireNonNull(run.grant());
        List<String> nodes = HostList.expand(held.nodes());
        Asked asked = title().map(title -> Asked.parse(title.asked())).orElse(Asked.UNKNOWN);
        Optional<Partition> partition = site.flatMap(known -> known.partition(run.partition()));
        Optional<Node> first = site.flatMap(known -> known.nodes().stream()
                .filter(node -> node.name().equals(nodes.getFirst()))
                .findFirst());
        Resources resources = asked.resources().resolved();
        var demand = new Demand(
                run.partition(),
                run.account(),
                run.qos(),
                run.limit(),
                resources.withExclusive(resources.exclusive()
                        || partition.filter(Partition::exclusive).isPresent()),
                Placement.ANYWHERE);
        return JobUseBuilder.builder()
                .job(run.job())
                .id(run.id())
                .restarts(
                        files.isEmpty()
                                ? run.restarts()
                                : files.getFirst().post().restarts())
                .user(run.user())
                .request(Request.of(Request.Kind.SBATCH, run.name(), "/")
                        .withResources(asked.resources())
                        .withTimeLimit(asked.timeLimit()))
                .demand(demand)
                .longestLimit(
                        site.map(known -> known.longestTime(run.user(), demand)).orElse(null))
                .grant(new JobUse.Grant(
                        nodes,
                        false,
                        (int) held.cpus(),
                        requireNonNullElse(held.memory(), Memory.NONE),
                        (int) Math.max(held.shards(), sum(Post::shards)),
                        first.map(Node::shardsPerGpu).orElse(0),
                        first.map(Node::cpuCount).orElse(0)))
                .state(run.state())
                .exit(
                        run.hasEnded()
                                ? new JobUse.Exit(run.exit().code(), run.exit().signal())
                                : null)
                .stepFailed(run.stepFailed())
                .started(
                        files.isEmpty()
                                ? requireNonNull(run.started())
                                : files.getFirst().post().started())
                .elapsed(elapsed())
                .host(host(nodes))
                .gpus(gpus(nodes, held.gpus()))
                .gpusNotGiven(files.stream()
                        .flatMap(file -> file.recording().gpusNotGiven().stream())
                        .distinct()
                        .sorted()
                        .toList())
                .whyUnsampled(whyUnsampled(nodes).orElse(null))
                .build();
    }

    private Optional<Post.Title> title() {
        return files.stream()
                .flatMap(file -> Stream.ofNullable(file.post().title()))
                .findFirst();
    }

    /** Slurm counts whole seconds. */
    private Duration elapsed() {
        return files.stream()
                .map(file -> file.recording().reached())
                .reduce(run.elapsed(), (a, b) -> a.compareTo(b) < 0 ? b : a);
    }

    /** Slurm's peak is that of one task, and may count the file cache and the sampler, so the samples' is preferred. */
    private HostUse host(List<String> nodes) {
        HostUse host = files.size() < nodes.size()
                ? HostUse.UNKNOWN
                : NodeSums.of(
                        files.stream().map(file -> file.recording().host()).toList());
        JobStatus.Usage accounted = run.accounted();
        if (accounted == null) {
            return host;
        }
        Long peak = accounted.peakKibibytes();
        boolean sampledToTheEnd = host.memory() != null && files.stream().allMatch(file -> file.trouble() == null);
        return host.withCpuTime(
                        Collections.max(List.of(accounted.cpu(), requireNonNullElse(host.cpuTime(), Duration.ZERO))))
                .withPeakBytes(
                        peak == null || sampledToTheEnd
                                ? host.peakBytes()
                                : (Long) Math.max(peak << 10, requireNonNullElse(host.peakBytes(), 0L)));
    }

    /** Slurm's accounts tell how many GPUs a job held, but not which. Some sites' do not even tell that. */
    private List<GpuUse> gpus(List<String> nodes, long held) {
        var gpus = new ArrayList<GpuUse>();
        for (SampleFile file : inOrder(nodes)) {
            gpus.addAll(file.recording().gpus());
            gpus.addAll(Collections.nCopies(
                    Math.max(0, file.post().gpus() - file.recording().gpus().size()),
                    GpuUse.unidentified(file.post().node())));
        }
        List<String> unsampled = unsampled(nodes);
        gpus.addAll(Collections.nCopies(
                (int) Math.max(0, held - gpus.size()),
                GpuUse.unidentified(unsampled.size() == 1 ? unsampled.getFirst() : "")));
        return gpus;
    }

    private Optional<String> whyUnsampled(List<String> nodes) {
        if (files.isEmpty()) {
            return Optional.of("it has no samples; on a cluster a job has them if you sent it with `berth run`, it had "
                    + Assignment.LEAST_MEMORY + " on each node, and its nodes could run berth and write your folder");
        }
        if (files.size() < nodes.size()) {
            return Optional.of(
                    title().filter(title -> !title.spreads()).isPresent()
                            ? "only its first node was to be sampled; BERTH_SAMPLE=all samples the others"
                            : "there are no samples from " + HostList.fold(unsampled(nodes)));
        }
        return inOrder(nodes).stream()
                .flatMap(file -> Stream.ofNullable(file.trouble())
                        .map(why -> "on " + file.post().node() + ", " + why))
                .findFirst();
    }

    private List<SampleFile> inOrder(List<String> nodes) {
        return files.stream()
                .sorted(Comparator.comparingInt(
                        file -> nodes.indexOf(file.post().node())))
                .toList();
    }

    private List<String> unsampled(List<String> nodes) {
        Set<String> sampled = files.stream().map(file -> file.post().node()).collect(Collectors.toSet());
        return nodes.stream().filter(node -> !sampled.contains(node)).toList();
    }

    private long sum(ToLongFunction<Post> figure) {
        return files.stream().map(SampleFile::post).mapToLong(figure).sum();
    }
}

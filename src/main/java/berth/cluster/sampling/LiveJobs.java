package berth.cluster.sampling;

import berth.device.Health;
import berth.device.Reading;
import berth.engine.Host;
import berth.engine.JobStatus;
import berth.engine.Overview;
import berth.engine.Survey;
import berth.model.Caller;
import berth.slurm.HostList;
import berth.usage.Recorder;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the user's running jobs are doing, from the latest sample in each of their files. */
public final class LiveJobs {
    /** Samplers write every few seconds. The rest allows for caches, and for clocks that differ. */
    private static final Duration TRUST = Duration.ofMinutes(1);

    private static final Duration BETWEEN_READS = Duration.ofSeconds(3);
    private static final int MOST_FILES = 1000;

    private record Read(Instant taken, List<SampleName> names, Map<String, List<SampleFile>> byJob) {}

    private final SampleFolder folder;
    private Read last = new Read(Instant.EPOCH, List.of(), Map.of());

    public LiveJobs(Host host, Caller caller) {
        this.folder = new SampleFolder(host, caller);
    }

    /** A job's load is known if all its nodes' are. */
    public Overview withLoads(Overview overview) {
        Map<String, List<SampleFile>> files = filesOf(overview);
        return new Overview(
                overview.taken(),
                overview.running().stream()
                        .map(job -> job.withLoad(load(job, of(job, files)).orElse(null)))
                        .toList(),
                overview.runningCount(),
                overview.waiting(),
                overview.waitingCount());
    }

    /** A cluster's other devices are not the user's to read. */
    public Survey survey(Survey.Scope scope, Overview overview) {
        Map<String, List<SampleFile>> files = filesOf(overview);
        List<Overview.Entry> jobs = overview.running().stream()
                .filter(job -> scope.job() == null || job.id().equals(scope.job()))
                .toList();
        var devices = new LinkedHashMap<List<String>, Survey.Entry>();
        var unsampled = new ArrayList<String>();
        for (Overview.Entry job : jobs) {
            List<Survey.Entry> own =
                    of(job, files).stream().flatMap(file -> entries(job, file)).toList();
            own.forEach(
                    entry -> devices.merge(List.of(entry.node(), entry.card().id()), entry, LiveJobs::shared));
            if (own.size() < Math.max(job.size().gpus(), Math.min(1, job.size().shards()))
                    || own.stream().anyMatch(entry -> entry.reading().values().isEmpty())) {
                unsampled.add(job.status().name());
            }
        }
        return new Survey(
                Instant.now(),
                false,
                devices.values().stream()
                        .sorted(Comparator.comparing(Survey.Entry::node)
                                .thenComparingInt(entry -> entry.card().device().index()))
                        .toList(),
                notes(scope, jobs.isEmpty(), devices.isEmpty(), unsampled));
    }

    private static List<String> notes(Survey.Scope scope, boolean noJobs, boolean noDevices, List<String> unsampled) {
        var notes = new ArrayList<String>();
        if (noJobs && scope.job() != null) {
            notes.add("job " + scope.job() + " is not running");
        } else if (!unsampled.isEmpty()) {
            notes.add("readings are missing for job " + unsampled.getFirst()
                    + (unsampled.size() > 1 ? " and " + (unsampled.size() - 1) + " more" : "")
                    + "; a job that `berth run` sent has them after some seconds");
        } else if (noDevices) {
            notes.add("only the GPUs of your running jobs are shown; `berth gpus` has the cluster's");
        }
        if (scope.fresh() && !noDevices) {
            notes.add("on a cluster the readings are the jobs' own samples: the usual metrics, about every 5 s");
        }
        return notes;
    }

    private static Stream<Survey.Entry> entries(Overview.Entry job, SampleFile file) {
        var holder = new Survey.Holder(
                job.status().name(), job.name(), job.user(), file.post().shards());
        boolean stands = standing(file).isPresent();
        return Optional.ofNullable(file.moment()).stream()
                .flatMap(moment -> moment.gpus().stream())
                .map(gpu -> {
                    Reading reading =
                            stands ? gpu.reading() : Reading.of(gpu.card().id(), Map.of());
                    return new Survey.Entry(
                            file.post().node(),
                            gpu.card(),
                            reading,
                            List.of(holder),
                            stands ? gpu.occupants() : List.of(),
                            List.of(),
                            Health.of(gpu.card(), reading));
                });
    }

    /** Each job that holds shards knows only its own part of the readings. */
    private static Survey.Entry shared(Survey.Entry one, Survey.Entry other) {
        return new Survey.Entry(
                one.node(),
                one.card(),
                Reading.of(one.card().id(), Map.of()),
                Stream.concat(one.holders().stream(), other.holders().stream()).toList(),
                Stream.concat(one.occupants().stream(), other.occupants().stream())
                        .toList(),
                List.of(),
                one.health());
    }

    private static Optional<Overview.Load> load(Overview.Entry job, List<SampleFile> files) {
        List<Recorder.Latest> nodes = files.stream()
                .flatMap(file -> standing(file).map(Moment::processes).stream())
                .toList();
        if (nodes.isEmpty() || nodes.size() < nodesOf(job).size()) {
            return Optional.empty();
        }
        List<Double> cores =
                nodes.stream().flatMap(node -> Stream.ofNullable(node.cores())).toList();
        return Optional.of(new Overview.Load(
                cores.size() < nodes.size() ? null : cores.stream().reduce(0.0, Double::sum),
                nodes.stream().mapToLong(Recorder.Latest::residentBytes).sum()));
    }

    private static Optional<Moment> standing(SampleFile file) {
        return Optional.ofNullable(file.moment())
                .filter(moment ->
                        Duration.between(moment.taken(), Instant.now()).compareTo(TRUST) < 0);
    }

    /** A file from before the job's start is that of an earlier job with its id. */
    private static List<SampleFile> of(Overview.Entry job, Map<String, List<SampleFile>> files) {
        return files.getOrDefault(job.status().name(), List.of()).stream()
                .filter(file -> file.post().started().plus(Run.CLOCKS_DIFFER).isAfter(job.since()))
                .toList();
    }

    /** The names follow from the queue, so the folder is not listed. */
    private synchronized Map<String, List<SampleFile>> filesOf(Overview overview) {
        List<SampleName> names = overview.running().stream()
                .flatMap(job -> nodesOf(job).stream()
                        .map(node ->
                                new SampleName(job.status().name(), job.status().restarts(), node)))
                .limit(MOST_FILES)
                .toList();
        if (!names.equals(last.names)
                || Duration.between(last.taken, Instant.now()).abs().compareTo(BETWEEN_READS) >= 0) {
            List<SampleFile> files = folder.read(names, false);
            last = new Read(
                    Instant.now(),
                    names,
                    files.stream()
                            .collect(Collectors.groupingBy(file -> file.post().job())));
        }
        return last.byJob;
    }

    private static List<String> nodesOf(Overview.Entry job) {
        JobStatus.Grant grant = job.status().grant();
        return grant == null ? List.of() : HostList.expand(grant.nodes());
    }
}

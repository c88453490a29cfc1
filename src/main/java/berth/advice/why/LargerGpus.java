package berth.advice.why;

import static java.util.Objects.requireNonNull;

import berth.engine.Snapshot;
import berth.model.Constraint;
import berth.model.Device;
import berth.model.Features;
import berth.model.Gpus;
import berth.model.Job;
import berth.model.Partition;
import berth.model.Refusal;
import berth.model.Request;
import berth.schedule.Admission;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How a job can ask for GPUs of the same maker with more memory than the one that it had. */
record LargerGpus(Snapshot snapshot, Job job, Device had) {
    /** The least step up that the site admits, with as little else changed as can be. */
    Optional<String> find() {
        if (had.memory() == null) {
            return Optional.empty();
        }
        Request request = job.request();
        List<List<Edit>> types = Stream.concat(
                        Stream.of(List.<Edit>of()),
                        GpuCount.of(request.resources())
                                .filter(count -> count.gpus().type() != null)
                                .stream()
                                .map(count -> List.of(
                                        count.changedTo(new Gpus(count.gpus().count(), null)))))
                .toList();
        List<List<Edit>> partitions = Stream.concat(
                        Stream.of(List.<Edit>of()),
                        snapshot.site().partitions().stream()
                                .filter(other -> other.entry() == Partition.Entry.OPEN)
                                .map(other -> List.of(Edit.partition(other))))
                .toList();
        for (List<Edit> partition : partitions) {
            for (Edit type : largerTypes()) {
                List<Edit> edits =
                        Stream.concat(Stream.of(type), partition.stream()).toList();
                if (isAdmitted(Edit.applied(edits, request))) {
                    return Optional.of(Edit.words(edits));
                }
            }
            for (String size : sizes()) {
                for (Edit constraint : constraints(size)) {
                    for (List<Edit> type : types) {
                        List<Edit> edits = Stream.of(List.of(constraint), type, partition)
                                .flatMap(List::stream)
                                .toList();
                        if (isAdmitted(Edit.applied(edits, request))) {
                            return Optional.of(Edit.words(edits));
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** A real Slurm has no features for a GPU's memory unless the site has made them, but it has types. */
    private List<Edit> largerTypes() {
        return GpuCount.of(job.request().resources())
                .filter(_ -> snapshot.site().isRealCluster())
                .stream()
                .flatMap(count -> bySize().filter(
                                device -> requireNonNull(device.memory()).exceeds(requireNonNull(had.memory())))
                        .flatMap(device -> Stream.ofNullable(device.type()))
                        .distinct()
                        .map(type -> count.changedTo(new Gpus(count.gpus().count(), type))))
                .toList();
    }

    private Stream<Device> bySize() {
        return snapshot.site().nodes().stream()
                .flatMap(node -> node.devices().stream())
                .filter(device -> device.maker() == had.maker() && device.memory() != null)
                .sorted(Comparator.comparingLong(
                        device -> requireNonNull(device.memory()).mebibytes()));
    }

    /** For each larger kind of GPU, the highest feature of its memory that is worth naming. */
    private List<String> sizes() {
        return bySize().flatMap(device -> Features.of(List.of(device)).stream()
                        .filter(feature -> feature.startsWith("vram"))
                        .reduce((_, higher) -> higher)
                        .stream())
                .distinct()
                .filter(feature -> !Features.has(had, feature))
                .filter(feature -> !snapshot.site().isRealCluster()
                        || snapshot.site().nodes().stream()
                                .anyMatch(node -> node.features().contains(feature)))
                .toList();
    }

    /** Beside the job's own, and then in its place. */
    private List<Edit> constraints(String size) {
        Constraint own = job.request().placement().constraint();
        Edit alone = Edit.constraint(new Constraint(size, new Constraint.Feature(size)));
        if (own == null) {
            return List.of(alone);
        }
        var both = new Constraint.All(List.of(own.term(), new Constraint.Feature(size)));
        return List.of(Edit.constraint(new Constraint(own.text() + "&" + size, both)), alone);
    }

    private boolean isAdmitted(Request request) {
        try {
            return Admission.of(request, job.origin().user(), snapshot.site(), snapshot.upkeep())
                    .least()
                    .devices()
                    .allMatch(device -> device.maker() == had.maker());
        } catch (Refusal refused) {
            return false;
        }
    }
}

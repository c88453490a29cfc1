package berth.advice.check.site;

import static java.util.Objects.requireNonNull;

import berth.advice.check.Subject;
import berth.engine.Layout;
import berth.model.Demand;
import berth.model.Installation;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Refusal;
import berth.model.Request;
import berth.model.Reservation;
import berth.model.Site;
import berth.schedule.Access;
import berth.schedule.Admission;
import berth.slurm.Counts;
import berth.slurm.option.Arguments;
import berth.slurm.option.JobOptions;
import berth.slurm.option.Requests;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's options, perhaps corrected, and what the target says to them. */
public final class Attempt {
    private final Subject subject;
    private final Layout layout;
    private final Arguments options;
    private final Request request;

    private @Nullable Refusal refusal;

    private boolean judged;

    private Attempt(Subject subject, Layout layout, Arguments options, Request request) {
        this.subject = subject;
        this.layout = layout;
        this.options = options;
        this.request = request;
    }

    /** Empty where the target cannot tell what it has. */
    public static Optional<Attempt> of(Subject subject) {
        return subject.layout().map(layout -> new Attempt(subject, layout, subject.options(), subject.request()));
    }

    /** Empty if sbatch would not read the options that result. */
    public Optional<Attempt> after(Remedy remedy) {
        List<String> words = remedy.values().entrySet().stream()
                .filter(change -> !change.getValue().isEmpty())
                .map(change -> "--" + change.getKey() + "=" + change.getValue())
                .toList();
        try {
            Arguments changed = JobOptions.SBATCH
                    .parse(words)
                    .over(options.without(remedy.values().keySet().toArray(String[]::new)));
            Request read = new Requests(changed, subject.caller(), subject.host()::read, _ -> {})
                    .read(request.kind(), request.name());
            return Optional.of(new Attempt(subject, layout, changed, read));
        } catch (Problem unreadable) {
            return Optional.empty();
        }
    }

    public Arguments options() {
        return options;
    }

    /** Those of these options that are in force. */
    public List<String> given(String... names) {
        return Stream.of(names).filter(options::has).toList();
    }

    public Request request() {
        return request;
    }

    public Site site() {
        return layout.site();
    }

    Layout layout() {
        return layout;
    }

    public boolean isAdmitted() {
        return refusal().isEmpty();
    }

    Optional<Refusal> refusal() {
        if (!judged) {
            refusal = judge(request).orElse(null);
            judged = true;
        }
        return Optional.ofNullable(refusal);
    }

    /** Whether a part of the request is refused for one of these causes. Judging it again costs less than a cache. */
    boolean refuses(Request part, Refusal.Kind... causes) {
        return judge(part)
                .filter(refusal -> List.of(causes).contains(refusal.kind()))
                .isPresent();
    }

    /** Whether a part of the request is refused because the partition's nodes cannot hold it. */
    boolean cannotHold(Request part) {
        return refuses(
                part, Refusal.Kind.RESOURCES, Refusal.Kind.MEMORY, Refusal.Kind.GPU_TYPE, Refusal.Kind.NODE_COUNT);
    }

    RequestParts parts() {
        return new RequestParts(request);
    }

    /** The account and the QOS must be sound. */
    Access access() {
        return Access.of(judgeable(request).queueing(), layout.user(), site().policy());
    }

    /** The first that it names and the site has, or else the one that it would be given. */
    public Partition partition() {
        return Stream.concat(request.partitions().stream(), reservation().map(Reservation::partition).stream())
                .flatMap(name -> site().partition(name).stream())
                .findFirst()
                .orElseGet(site()::defaultPartition);
    }

    /** The partitions that it names, and those that may be proposed. */
    List<Partition> choices() {
        return site().partitions().stream()
                .filter(each -> each.entry() == Partition.Entry.OPEN
                        || request.partitions().contains(each.name()))
                .toList();
    }

    Optional<Reservation> reservation() {
        return Optional.ofNullable(request.placement().reservation()).flatMap(layout.upkeep()::reservation);
    }

    /** With the partition's defaults, and its default time. */
    Demand demand() {
        return Admission.demand(parts().untimed(), access(), partition(), site());
    }

    /** The value of an option in force that takes a count. */
    long count(String option) {
        return requireNonNull(Counts.of(options, option));
    }

    public boolean wantsDevices() {
        return parts().wantsDevices();
    }

    /** Whether the site could hold the job, but not without a node that is drained or down. */
    public boolean needsNodesOutOfService() {
        return isAdmitted()
                && admission(request).demands().stream()
                        .noneMatch(demand -> Admission.fitsWhatIsInService(demand, site(), layout.upkeep()));
    }

    /** berth's own queue takes "a100" for "a100_80gb", and Slurm only the whole name. */
    boolean hasGpuType(String type) {
        return site().nodes().stream()
                .flatMap(node -> node.devices().stream())
                .anyMatch(device ->
                        site().slurm() == null ? device.isOfType(type) : type.equalsIgnoreCase(device.type()));
    }

    /** Where a cluster's QOS are not known, any that the job names may be right. */
    private Request judgeable(Request asked) {
        Installation slurm = site().slurm();
        return slurm == null || slurm.accountsKnown()
                ? asked
                : asked.withQueueing(asked.queueing().withQos(null));
    }

    private Admission admission(Request asked) {
        return Admission.of(judgeable(asked), layout.user(), site(), layout.upkeep());
    }

    private Optional<Refusal> judge(Request asked) {
        try {
            var _ = admission(asked);
            String type = asked.resources().gpuType();
            if (type != null && site().slurm() != null && !hasGpuType(type)) {
                return Optional.of(new Refusal(Refusal.Kind.GPU_TYPE, "no GPU has exactly that type"));
            }
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(refusal);
        }
    }
}

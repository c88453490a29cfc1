package berth.advice.check.site;

import static java.util.Objects.requireNonNullElse;

import berth.advice.check.Finding;
import berth.advice.check.Place;
import berth.model.Device;
import berth.model.Node;
import berth.model.Resources;
import berth.model.Text;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

final class TooManyGpus implements SiteRule {
    /** Counts are tried one by one, since Gaudi's groups leave gaps among those that fit. */
    private static final int MOST_COUNTS_TRIED = 64;

    @Override
    public String code() {
        return "too-many-gpus";
    }

    @Override
    public String manual() {
        return """
                The partition cannot give the job that many GPUs, so it would be refused. `--gres` and `--gpus-per-node` count \
                them on each node, and `--gpus` in all. Gaudi cards come only in groups of 1, 2, 4 or 8 on a node. The \
                correction keeps the total if more nodes can hold it.""";
    }

    @Override
    public boolean objectsTo(Attempt attempt) {
        return attempt.wantsDevices() && attempt.cannotHold(attempt.parts().withGpus());
    }

    @Override
    public List<String> suspects(Attempt attempt) {
        return GpuOption.options(attempt);
    }

    @Override
    public Stream<Remedy> remedies(Attempt attempt) {
        return Stream.<Function<Attempt, Stream<Remedy>>>of(
                        TooManyGpus::nextGroup, TooManyGpus::spread, TooManyGpus::fewer)
                .flatMap(way -> way.apply(attempt));
    }

    @Override
    public Finding describe(Attempt attempt, Place place) {
        Resources asked = attempt.request().resources();
        EligibleNodes eligible = EligibleNodes.of(attempt);
        if (asked.shards() != null) {
            return finding(
                            place,
                            eligible.noneHas(
                                    "a GPU with " + Text.count(asked.shards().count(), "shard")))
                    .note("a job's shards are all on one GPU, which has " + eligible.most(Node::shardsPerGpu)
                            + " at most");
        }
        String kind = asked.gpuType() == null ? "GPU" : asked.gpuType() + " GPU";
        long each = onOneNode(attempt);
        String largest = eligible.largest(eligible::gpus, Long::toString);
        if (each > eligible.most(eligible::gpus)) {
            return finding(place, eligible.noneHas(Text.count(each, kind)))
                    .withLabel(whyOnOneNode(attempt))
                    .note(largest);
        }
        if (isNoGaudiGroup(attempt)) {
            return finding(place, "a job cannot have " + each + " Gaudi cards on a node")
                    .note("Gaudi's runtime supports 1, 2, 4 or 8, with neighbouring module ids");
        }
        Finding finding = finding(place, eligible.cannotGive(Text.count(total(attempt), kind)))
                .note(largest);
        List<String> large = eligible.withItsGpus().names();
        if (asked.gpusPerNode() != null && large.size() < TooManyNodes.needed(attempt)) {
            return finding.note("only " + Text.count(large.size(), "node") + " can give " + each);
        }
        return total(attempt) > eligible.total(eligible::gpus)
                ? finding.note("there are " + eligible.total(eligible::gpus) + " in all")
                : finding;
    }

    /** Smaller counts, with the tasks that go with them. */
    static Stream<Remedy> fewer(Attempt attempt) {
        EligibleNodes eligible = EligibleNodes.of(attempt);
        Resources asked = attempt.request().resources();
        long onANode = asked.shards() == null ? eligible.most(eligible::gpus) : eligible.most(Node::shardsPerGpu);
        long inAll = Math.min(eligible.total(eligible::gpus), onANode * mostNodes(attempt));
        Stream<Remedy> counts = GpuOption.of(attempt).stream()
                .flatMap(count -> below(count.gpus().count(), count.option().equals("gpus") ? inAll : onANode)
                        .flatMap(less -> Stream.of(
                                count.counting(less), count.counting(less).and(scaledWith(attempt, count, less)))));
        Stream<Remedy> tasks = asked.gpusPerTask() == null && asked.tasksPerGpu() == null
                ? Stream.empty()
                : attempt.given("ntasks-per-node", "ntasks").stream()
                        .flatMap(option -> below(
                                        attempt.count(option), inAll * requireNonNullElse(asked.tasksPerGpu(), 1))
                                .map(less -> Remedy.set(option, less)));
        return Stream.concat(counts, tasks);
    }

    private static Stream<Remedy> nextGroup(Attempt attempt) {
        long each = onOneNode(attempt);
        long group = Long.highestOneBit(each) * 2;
        return GpuOption.of(attempt).stream()
                .filter(count -> isNoGaudiGroup(attempt) && count.gpus().count() % each == 0)
                .map(count ->
                        count.counting(count.gpus().count() / each * group).withPurpose("for at least as many"));
    }

    /** The same GPUs on more nodes. A job with too few tasks for those would lose some, so it is not offered that. */
    private static Stream<Remedy> spread(Attempt attempt) {
        long total = total(attempt);
        Optional<GpuOption> perNode =
                GpuOption.of(attempt).stream().filter(GpuOption::isPerNode).findFirst();
        return LongStream.rangeClosed(
                        TooManyNodes.needed(attempt) + 1,
                        Math.min(total, attempt.partition().nodes().size()))
                .filter(nodes -> perNode.isEmpty() || total % nodes == 0)
                .limit(MOST_COUNTS_TRIED)
                .mapToObj(nodes -> Remedy.set("nodes", nodes)
                        .and(perNode.map(count -> count.counting(total / nodes)).orElse(Remedy.NONE))
                        .withPurpose("for " + total + " in all"))
                .filter(remedy -> attempt.after(remedy)
                        .filter(next -> total(next) == total)
                        .isPresent());
    }

    /** The other counts that must shrink in step with this one for them to agree. */
    private static Remedy scaledWith(Attempt attempt, GpuOption shrunk, long to) {
        LongUnaryOperator scale =
                number -> Math.max(1, number * to / shrunk.gpus().count());
        return Stream.concat(
                        attempt.given("ntasks-per-node", "ntasks").stream()
                                .map(option -> Remedy.set(option, scale.applyAsLong(attempt.count(option)))),
                        GpuOption.of(attempt).stream()
                                .filter(other ->
                                        other.isPerNode() || other.option().equals("gpus"))
                                .map(other -> other.counting(
                                        scale.applyAsLong(other.gpus().count()))))
                .reduce(Remedy.NONE, Remedy::and);
    }

    private static boolean isNoGaudiGroup(Attempt attempt) {
        return Long.bitCount(onOneNode(attempt)) > 1
                && EligibleNodes.of(attempt).nodes().stream()
                        .flatMap(node -> node.devices().stream())
                        .allMatch(device -> device.maker() == Device.Maker.GAUDI);
    }

    /** What some node must give. */
    private static long onOneNode(Attempt attempt) {
        Resources asked = attempt.request().resources().resolved();
        long byTasks = (long) asked.gpusForEachTask() * (asked.tasks() == null ? asked.tasksOn(1) : 1);
        boolean spreads = asked.nodes() == null && (asked.tasks() == null || asked.tasks() > 1);
        long share = spreads
                ? 1
                : Math.ceilDiv(
                        total(attempt),
                        asked.nodes() == null ? 1 : asked.nodes().most());
        return Math.max(Math.max(asked.gpusOnEachNode(), byTasks), Math.max(1, share));
    }

    private static String whyOnOneNode(Attempt attempt) {
        Resources asked = attempt.request().resources().resolved();
        if (asked.gpusPerNode() != null) {
            return "counts GPUs on each node";
        }
        if (asked.nodes() != null && asked.nodes().most() > 1) {
            return total(attempt) + " in all, on " + asked.nodes().most() + " nodes";
        }
        if (asked.gpusPerTask() != null) {
            return "counts GPUs for each task on a node";
        }
        return asked.nodes() == null ? "a job with one task has one node" : "the job has one node";
    }

    private static long total(Attempt attempt) {
        return attempt.request().resources().resolved().gpusOn(TooManyNodes.needed(attempt));
    }

    private static long mostNodes(Attempt attempt) {
        Resources asked = attempt.request().resources();
        return Math.min(
                asked.nodes() == null
                        ? requireNonNullElse(asked.tasks(), Integer.MAX_VALUE)
                        : asked.nodes().most(),
                requireNonNullElse(attempt.partition().maxNodes(), Integer.MAX_VALUE));
    }

    private static Stream<Long> below(long asked, long most) {
        return Stream.iterate(Math.min(asked - 1, most), count -> count > 0, count -> count - 1)
                .limit(MOST_COUNTS_TRIED);
    }
}

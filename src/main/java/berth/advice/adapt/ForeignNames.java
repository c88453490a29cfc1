package berth.advice.adapt;

import static java.util.Objects.requireNonNull;

import berth.advice.check.site.Attempt;
import berth.advice.check.site.GpuOption;
import berth.advice.check.site.HardwareNames;
import berth.advice.check.site.PartitionFit;
import berth.advice.check.site.Remedy;
import berth.advice.check.site.SiteRule;
import berth.advice.check.site.UnknownAccount;
import berth.advice.check.site.UnknownFeature;
import berth.advice.check.site.UnknownGpuType;
import berth.advice.check.site.UnknownNode;
import berth.advice.check.site.UnknownQos;
import berth.advice.check.site.UnknownReservation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The names of accounts, QOS, reservations, nodes, features, GPU types and partitions that this target lacks. */
record ForeignNames(WorkingCopy copy) {
    /** In the order in which a job is admitted, since each rule takes what comes before it as sound. */
    void adapt() {
        dropIf(new UnknownAccount(), "account", "you have no such account here");
        if (new UnknownAccount().objectsTo(copy.attempt())) {
            return;
        }
        dropIf(new UnknownQos(), "qos", "the job has no such QOS here");
        dropIf(new UnknownReservation(), "reservation", "the job has no such reservation here");
        dropUnknownNodes(); // from --nodelist, if it has any
        dropUnknownNodes(); // and then from --exclude

        mapFeatures();
        mapGpuType();
        choosePartition();
    }

    private void dropIf(SiteRule rule, String option, String cause) {
        if (rule.objectsTo(copy.attempt())) {
            copy.drop(option, cause);
        }
    }

    /** From the first of the job's two lists that has any. */
    private void dropUnknownNodes() {
        Attempt attempt = copy.attempt();
        if (new UnknownNode().objectsTo(attempt)) {
            copy.apply(UnknownNode.withoutUnknownNodes(attempt), "the list had nodes that are not here");
        }
    }

    private void mapFeatures() {
        Attempt attempt = copy.attempt();
        if (new UnknownFeature().objectsTo(attempt)) {
            List<String> known = UnknownFeature.known(attempt.site());
            copy.apply(
                    UnknownFeature.replacing(attempt, name -> HardwareNames.sameModel(name, known)),
                    "it had features that no node here has");
        }
    }

    private void mapGpuType() {
        Attempt attempt = copy.attempt();
        if (new UnknownGpuType().objectsTo(attempt)) {
            String type = requireNonNull(attempt.request().resources().gpuType());
            Optional<String> here = HardwareNames.sameModel(
                    type, UnknownGpuType.types(attempt.site().nodes()));
            String cause = "there is no GPU of type " + type + " here";
            copy.apply(GpuOption.retyped(attempt, here.orElse(null)), cause);
            new StepTypes(copy).replace(type, here, cause);
        }
    }

    /** A job stays in a partition that it names unless another suits it better. */
    private void choosePartition() {
        Attempt attempt = copy.attempt();
        if (attempt.isAdmitted() || copy.subject().doubts("partition")) {
            return;
        }
        List<String> named = attempt.request().partitions();
        List<String> known = named.stream()
                .filter(name -> attempt.site().partition(name).isPresent())
                .toList();
        String unknown = "there is no partition %s here"
                .formatted(String.join(
                        " or ",
                        named.stream().filter(name -> !known.contains(name)).toList()));
        Remedy theKnown = Remedy.set("partition", String.join(",", known));
        if (!known.isEmpty()
                && attempt.after(theKnown).filter(Attempt::isAdmitted).isPresent()) {
            copy.apply(theKnown, unknown);
            return;
        }
        List<String> own = named.isEmpty() ? List.of(attempt.partition().name()) : named;
        PartitionFit.ranked(attempt).stream()
                .min(Comparator.comparingLong(PartitionFit::objections)
                        .thenComparing(
                                fit -> own.stream().noneMatch(fit.partition().name()::equalsIgnoreCase)))
                .ifPresent(best -> {
                    boolean stays = own.contains(best.partition().name()) && known.size() == named.size();
                    Remedy move = stays ? best.move().without("partition") : best.move();
                    copy.apply(move, known.size() < named.size() ? unknown : whyNot(attempt, stays));
                });
    }

    private static String whyNot(Attempt attempt, boolean stays) {
        String partition = "partition " + attempt.partition().name();
        if (stays) {
            return partition + " needs it";
        }
        boolean lacksGpus = attempt.wantsDevices() && !attempt.site().hasDevices(attempt.partition());
        return partition + (lacksGpus ? " has no GPUs" : " can never run the job");
    }
}

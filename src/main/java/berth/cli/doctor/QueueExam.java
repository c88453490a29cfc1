package berth.cli.doctor;

import berth.cli.doctor.Finding.Level;
import berth.embedded.launch.ForgottenJob;
import berth.engine.Snapshot;
import berth.model.Outage;
import berth.model.Text;
import berth.model.Upkeep;
import berth.service.ServiceStatus;
import berth.slurm.HostList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What keeps a running service from giving out its nodes and devices. */
final class QueueExam {
    private static final String TOPIC = "queue";

    private QueueExam() {}

    static List<Finding> of(ServiceStatus status, Snapshot queue) {
        List<String> forgotten =
                status.forgotten().stream().map(ForgottenJob::describe).toList();
        return Stream.of(
                        drains(queue),
                        forgotten.stream().map(job -> new Finding(Level.PROBLEM, TOPIC, job)),
                        outages(queue.upkeep(), forgotten))
                .flatMap(findings -> findings)
                .toList();
    }

    private static Stream<Finding> drains(Snapshot queue) {
        Upkeep upkeep = queue.upkeep();
        boolean noneLeft = queue.site().nodes().stream()
                .allMatch(node -> upkeep.drain(node.name()).isPresent());
        return upkeep.drains().stream()
                .collect(Collectors.groupingBy(
                        drain -> (drain.down() ? "down" : "drained") + " (" + drain.reason() + ")",
                        LinkedHashMap::new,
                        Collectors.mapping(Upkeep.Drain::node, Collectors.toList())))
                .entrySet()
                .stream()
                .map(each -> {
                    String nodes = HostList.fold(HostList.sorted(each.getValue()));
                    return new Finding(
                            noneLeft ? Level.PROBLEM : Level.NOTE,
                            TOPIC,
                            "%s: %s%s; once the cause is mended, an administrator runs: scontrol update NodeName=%s State=RESUME"
                                    .formatted(
                                            each.getKey(),
                                            nodes,
                                            noneLeft ? ", so no job can start" : "",
                                            Text.shellQuoted(nodes)));
                });
    }

    /** {@link DeviceExam} tells of faulty devices. */
    private static Stream<Finding> outages(Upkeep upkeep, List<String> told) {
        return upkeep.outages().stream()
                .filter(outage -> outage.cause() == Outage.Cause.DRAINED || outage.cause() == Outage.Cause.OCCUPIED)
                .filter(outage -> !told.contains(outage.reason()))
                .map(outage -> new Finding(
                        Level.NOTE,
                        TOPIC,
                        "no job gets %s on %s: %s".formatted(outage.device(), outage.node(), outage.reason())));
    }
}

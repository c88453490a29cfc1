package berth.dialect.description;

import static java.util.Objects.requireNonNullElse;

import berth.engine.Snapshot;
import berth.model.Node;
import berth.model.Reservation;
import berth.slurm.DateStyle;
import berth.slurm.HostList;
import berth.slurm.Times;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** The lines of {@code scontrol show reservation}. */
public final class ReservationDescription {
    private ReservationDescription() {}

    public static List<String> lines(Reservation reservation, Snapshot snapshot, DateStyle dates) {
        Set<String> names = Set.copyOf(reservation.nodes());
        List<Node> nodes = snapshot.site().nodes().stream()
                .filter(node -> names.contains(node.name()))
                .toList();
        return List.of(
                "ReservationName=%s StartTime=%s EndTime=%s Duration=%s"
                        .formatted(
                                reservation.name(),
                                dates.write(reservation.start()),
                                dates.write(reservation.end()),
                                Times.full(Duration.between(reservation.start(), reservation.end()))),
                "Nodes=%s NodeCnt=%s CoreCnt=%s Features=(null) PartitionName=%s Flags=%s"
                        .formatted(
                                HostList.fold(reservation.nodes()),
                                names.size(),
                                nodes.stream()
                                        .mapToInt(node -> node.cores().size())
                                        .sum(),
                                requireNonNullElse(reservation.partition(), "(null)"),
                                String.join(",", reservation.flags())),
                "TRES=cpu=" + nodes.stream().mapToInt(Node::cpuCount).sum(),
                "Users=%s Groups=(null) Accounts=%s Licenses=(null) State=%s BurstBuffer=(null) Watts=n/a"
                        .formatted(
                                list(reservation.users()),
                                list(reservation.accounts()),
                                reservation.isActive(snapshot.taken()) ? "ACTIVE" : "INACTIVE"),
                "MaxStartDelay=(null)");
    }

    private static String list(List<String> names) {
        return names.isEmpty() ? "(null)" : String.join(",", names);
    }
}

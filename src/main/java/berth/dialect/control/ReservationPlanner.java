package berth.dialect.control;

import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Node;
import berth.model.Partition;
import berth.model.Policy;
import berth.model.Reservation;
import berth.model.Text;
import berth.slurm.Denial;
import berth.slurm.HostList;
import berth.slurm.JobText;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns a request into a reservation that the site can keep, or throws a {@link Denial}. */
record ReservationPlanner(Snapshot snapshot, ReservationRequest request) {
    /** Slurm lets a start lie this far back, since "now" has passed by the time that it is read. */
    private static final Duration LATENESS = Duration.ofMinutes(10);

    private static final List<String> FLAGS_OF_NODES = List.of("SPEC_NODES", "ALL_NODES", "PART_NODES");

    Reservation created() {
        Instant start = request.start().orElseThrow();
        String name = request.name().orElseGet(this::freeName);
        if (snapshot.upkeep().reservation(name).isPresent()) {
            throw new Denial(
                    "Duplicate reservation name", "choose another name, or change that one with `scontrol update`");
        }
        return updated(new Reservation(name, start, start, List.of(), null, List.of(), List.of(), List.of()));
    }

    Reservation updated(Reservation old) {
        Instant start = request.start().orElse(old.start());
        Instant end = request.end(start, Duration.between(old.start(), old.end()));
        if (!end.isAfter(start)
                || end.isBefore(snapshot.taken())
                || (request.start().isPresent() && start.plus(LATENESS).isBefore(snapshot.taken()))) {
            throw new Denial("Invalid time specified", "a reservation starts now or later, and ends after it starts");
        }
        Reservation draft = old.with()
                .start(start)
                .end(end)
                .users(request.users(old.users()))
                .accounts(accounts(old))
                .flags(request.flags(old.flags()))
                .partition(request.partition().orElse(old.partition()))
                .build();
        if (draft.users().isEmpty() && draft.accounts().isEmpty()) {
            throw new Denial(Denial.USER, "a reservation needs at least one user or account");
        }
        Reservation reservation = withNodes(draft);
        if (!reservation.nodes().equals(old.nodes()) || start.isBefore(old.start()) || end.isAfter(old.end())) {
            checkFree(reservation);
        }
        return reservation.withFlags(ReservationRequest.FLAGS.stream()
                .filter(reservation.flags()::contains)
                .toList());
    }

    private String freeName() {
        String owner = Stream.concat(request.accounts(List.of()).stream(), request.users(List.of()).stream())
                .findFirst()
                .orElseThrow();
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> owner + "_" + number)
                .filter(name -> snapshot.upkeep().reservation(name).isEmpty())
                .findFirst()
                .orElseThrow();
    }

    private List<String> accounts(Reservation old) {
        Policy policy = snapshot.site().policy();
        List<String> accounts = request.accounts(old.accounts());
        for (String account : accounts) {
            if (!policy.accounts().isEmpty() && policy.account(account).isEmpty()) {
                throw new Denial(Denial.ACCOUNT, "this site has no account " + Text.shownWord(account));
            }
        }
        return accounts;
    }

    private Reservation withNodes(Reservation draft) {
        Optional<String> list = request.nodes().filter(nodes -> !nodes.equalsIgnoreCase("ALL"));
        if (list.isPresent()) {
            return withNodes(draft, named(list.get()), "SPEC_NODES");
        }
        if (request.nodeCount().isPresent() && request.nodes().isEmpty()) {
            Partition partition = partition(draft).orElse(snapshot.site().defaultPartition());
            return withNodes(
                    draft.withPartition(partition.name()),
                    chosen(draft, partition, request.nodeCount().get()));
        }
        if (request.nodes().isEmpty() && request.partition().isEmpty()) {
            return draft;
        }
        return partition(draft)
                .map(partition -> withNodes(draft, partition.nodes(), "SPEC_NODES", "PART_NODES"))
                .orElseGet(() -> withNodes(
                        draft, snapshot.site().nodes().stream().map(Node::name).toList(), "SPEC_NODES", "ALL_NODES"));
    }

    private Reservation withNodes(Reservation draft, List<String> nodes, String... flags) {
        if (request.nodeCount().filter(count -> count != nodes.size()).isPresent()) {
            throw new Denial(Denial.NODE_COUNT, "give Nodes or NodeCnt, and not both");
        }
        return draft.with()
                .nodes(HostList.sorted(nodes))
                .partition(partition(draft).map(Partition::name).orElse(null))
                .flags(Stream.concat(
                                draft.flags().stream().filter(flag -> !FLAGS_OF_NODES.contains(flag)), Stream.of(flags))
                        .toList())
                .build();
    }

    private Optional<Partition> partition(Reservation draft) {
        return Optional.ofNullable(draft.partition())
                .map(name -> snapshot.site()
                        .partition(name)
                        .orElseThrow(() ->
                                new Denial(Denial.PARTITION, "this site has no partition " + Text.shownWord(name))));
    }

    private List<String> named(String list) {
        Set<String> known = snapshot.site().nodes().stream().map(Node::name).collect(Collectors.toSet());
        List<String> nodes = HostList.expand(list).stream().distinct().toList();
        nodes.stream().filter(node -> !known.contains(node)).findFirst().ifPresent(node -> {
            throw new Denial(Denial.NODE_NAME, "this site has no node " + Text.shownWord(node));
        });
        return nodes;
    }

    /** Those that it has come first, and then those that no job is in the way on. */
    private List<String> chosen(Reservation draft, Partition partition, int count) {
        var taken = new HashSet<String>();
        rivals(draft).forEach(rival -> taken.addAll(rival.nodes()));
        snapshot.upkeep().drains().forEach(drain -> taken.add(drain.node()));
        Set<String> own = Set.copyOf(draft.nodes());
        Set<String> busy = jobsInTheWay(draft)
                .flatMap(job -> job.allocation().orElseThrow().nodes().stream())
                .collect(Collectors.toSet());
        List<String> nodes = partition.nodes().stream()
                .filter(node -> own.contains(node) || !taken.contains(node))
                .sorted(Comparator.comparing((String node) -> !own.contains(node))
                        .thenComparing(busy::contains))
                .limit(count)
                .toList();
        if (nodes.size() < count) {
            throw new Denial(
                    Denial.NODES_BUSY,
                    "partition %s has %s that can be reserved then"
                            .formatted(partition.name(), Text.count(nodes.size(), "node")));
        }
        return nodes;
    }

    private void checkFree(Reservation reservation) {
        Set<String> nodes = Set.copyOf(reservation.nodes());
        rivals(reservation)
                .filter(rival -> !Collections.disjoint(nodes, rival.nodes()))
                .findFirst()
                .ifPresent(rival -> {
                    throw new Denial(
                            "Requested reservation overlaps with another reservation",
                            Text.shownWord(rival.name()) + " has some of these nodes then; Flags=OVERLAP allows that");
                });
        if (!reservation.flags().contains("IGNORE_JOBS")) {
            jobsInTheWay(reservation)
                    .filter(job -> !Collections.disjoint(
                            nodes, job.allocation().orElseThrow().nodes()))
                    .findFirst()
                    .ifPresent(job -> {
                        throw new Denial(
                                Denial.NODES_BUSY,
                                "job " + JobText.id(job)
                                        + " may still run then; start later, or add Flags=IGNORE_JOBS");
                    });
        }
    }

    /** The other reservations of the same time with which it may share no node. */
    private Stream<Reservation> rivals(Reservation reservation) {
        return snapshot.upkeep().reservations().stream()
                .filter(other -> !other.name().equals(reservation.name())
                        && other.overlaps(reservation.start(), reservation.end()))
                .filter(other -> !mayOverlap(reservation) && !mayOverlap(other));
    }

    private static boolean mayOverlap(Reservation reservation) {
        return reservation.flags().contains("MAINT") || reservation.flags().contains("OVERLAP");
    }

    private Stream<Job> jobsInTheWay(Reservation reservation) {
        return snapshot.jobs().stream()
                .filter(job -> job.state() == JobState.RUNNING
                        && !reservation.name().equals(job.request().placement().reservation()))
                .filter(job ->
                        JobText.end(job).map(reservation.start()::isBefore).orElse(true));
    }
}

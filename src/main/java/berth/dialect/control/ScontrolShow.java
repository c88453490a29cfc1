package berth.dialect.control;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.JobFacts;
import berth.dialect.UnprefixedProblem;
import berth.dialect.description.ConfigDescription;
import berth.dialect.description.JobDescription;
import berth.dialect.description.NodeDescription;
import berth.dialect.description.PartitionDescription;
import berth.dialect.description.ReservationDescription;
import berth.dialect.description.StepDescription;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Indices;
import berth.model.Job;
import berth.model.JobRef;
import berth.model.JobState;
import berth.model.Partition;
import berth.model.Problem;
import berth.model.Reservation;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.ArrayText;
import berth.slurm.DateStyle;
import berth.slurm.Denial;
import berth.slurm.HostList;
import berth.slurm.JobRefs;
import berth.slurm.JobText;
import berth.slurm.NodeUse;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** {@code scontrol show}. Each method says whether it found all that was asked for. */
final class ScontrolShow {
    private static final String ENTITIES = """
            c[onfig] hostl[ist] hostlists[orted] hostn[ames] j[obs] jobi[d] li[censes] n[odes] pa[rtitions] partitionn[ame] r[eservations]
            reservationn[ame] st[eps]""";
    private static final String UNSUPPORTED_ENTITIES =
            "al[iases] as[soc_mgr] bb[stat] bu[rstbuffer] d[aemons] dw[stat] fe[deration] fr[ontend] sl[urmd] t[opology]";

    private final Call call;
    private final Set<String> modes;
    private final DateStyle dates;

    ScontrolShow(Call call, Set<String> modes) {
        this.call = call;
        this.modes = modes;
        this.dates = DateStyle.of(call.caller(), call::error);
    }

    boolean show(String keyword, List<String> words) {
        Assignment first = Assignment.of(words.getFirst());
        if (first.operator() != Assignment.Operator.NONE && words.size() > 1) {
            throw new UnprefixedProblem("too many arguments for keyword:" + keyword);
        }
        Optional<String> name = first.operator() == Assignment.Operator.NONE
                ? words.stream().skip(1).findFirst()
                : Optional.of(first.value());
        return switch (Keyword.among(ENTITIES, first.key())) {
            case "jobs", "jobid" -> jobs(name);
            case "steps" -> steps(name);
            case "nodes" -> nodes(name);
            case "partitions", "partitionname" -> partitions(name);
            case "reservations", "reservationname" -> reservations(name);
            case "config" -> print(ConfigDescription.of(call.engine().site(), dates.write(Instant.now())));
            case "hostnames" -> print(new HostNames(call).expanded(name));
            case "hostlist" -> print(new HostNames(call).folded(name, false));
            case "hostlistsorted" -> print(new HostNames(call).folded(name, true));
            case "licenses" -> print("No licenses configured in Slurm.\n");
            default -> {
                String unsupported = Keyword.among(UNSUPPORTED_ENTITIES, first.key());
                throw unsupported.isEmpty()
                        ? new UnprefixedProblem(
                                "invalid entity:" + Text.printable(first.key()) + " for keyword:" + keyword + " ")
                        : new Problem("berth does not support `scontrol show " + unsupported
                                + "`; `scontrol --help` lists what it does");
            }
        };
    }

    void completing() {
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        for (Job job : snapshot.jobs()) {
            if (job.state() == JobState.COMPLETING) {
                print("JobId=" + job.id() + " Nodes(COMPLETING)=" + JobText.nodeList(job) + " \n");
            }
        }
    }

    private boolean jobs(Optional<String> name) {
        Optional<JobRef> ref = name.flatMap(JobRefs::parse)
                .filter(named -> named.tasks() == null || named.tasks().size() == 1);
        if (name.isPresent() && ref.isEmpty()) {
            return fail("scontrol_print_job error: " + Denial.JOB_ID);
        }
        Snapshot snapshot =
                call.unfinishedAndRecent(ref.map(named -> Set.of(named.id())).orElse(Set.of()));
        if (ref.isPresent() && snapshot.jobs().isEmpty()) {
            return fail("slurm_load_jobs error: " + Denial.JOB_ID);
        }
        List<Job> jobs = ref.map(named -> named(named, snapshot.jobs())).orElse(snapshot.jobs());
        if (jobs.isEmpty()) {
            return absent("Job", name, "jobs");
        }
        var description = new JobDescription(
                new JobFacts(call.engine(), snapshot, jobs),
                dates,
                ArrayText.of(call.caller()),
                modes.contains("details"));
        // Slurm ends a job with a separator that nothing follows.
        return print(
                jobs,
                job -> Stream.concat(description.lines(job).stream(), Stream.of(""))
                        .toList());
    }

    /** As on Slurm, an array's own record comes first and then its newest task, and one waiting task is shown alone. */
    private static List<Job> named(JobRef ref, List<Job> family) {
        Indices tasks = ref.tasks();
        return family.reversed().stream()
                .filter(ref::matches)
                .sorted(Comparator.comparing(job -> !job.id().equals(ref.id())))
                .map(job -> tasks == null
                        ? job
                        : job.withArray(requireNonNull(job.array()).only(tasks)))
                .toList();
    }

    private boolean steps(Optional<String> name) {
        Optional<JobRefs.WithStep> ref = name.flatMap(JobRefs::parseWithStep);
        List<Job> jobs = call.unfinishedAndRecent(
                        ref.map(named -> Set.of(named.job().id())).orElse(Set.of()))
                .jobs();
        if (name.isPresent() && (ref.isEmpty() || jobs.isEmpty())) {
            return fail("slurm_get_job_steps error: " + Denial.JOB_ID);
        }
        List<List<String>> steps = jobs.stream()
                .filter(job -> ref.map(named -> named.job().matches(job)).orElse(true))
                .flatMap(job -> job.steps().stream()
                        .filter(step -> step.running()
                                && step.isShown()
                                && ref.map(JobRefs.WithStep::step)
                                        .map(step.label()::equals)
                                        .orElse(true))
                        .map(step -> StepDescription.lines(job, step, dates)))
                .toList();
        return steps.isEmpty()
                ? absent("Job step", name.map(text -> text.contains(".") ? text : text + "."), "job steps")
                : print(steps, Function.identity());
    }

    private boolean nodes(Optional<String> list) {
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        var nodes = new LinkedHashMap<String, NodeUse>();
        NodeUse.of(snapshot.site(), snapshot.jobs(), snapshot.upkeep(), snapshot.taken())
                .forEach(use -> nodes.put(use.node().name(), use));
        var description = new NodeDescription(snapshot, dates, modes.contains("details"));
        var text = new StringBuilder();
        List<String> names = list.map(HostList::expand).orElseGet(() -> HostList.sorted(List.copyOf(nodes.keySet())));
        for (String name : names) {
            NodeUse use = nodes.get(name);
            text.append(
                    use != null
                            ? layOut(description.lines(use))
                            : modes.contains("quiet") ? "" : "Node " + call.shown(name) + " not found\n");
        }
        if (snapshot.site().simulated() && !modes.contains("quiet")) {
            call.say("these nodes and their devices are simulated");
        }
        return print(text.toString()) && nodes.keySet().containsAll(names);
    }

    private boolean partitions(Optional<String> name) {
        Site site = call.engine().site();
        List<Partition> partitions =
                name.map(one -> site.partition(one).stream().toList()).orElse(site.partitions());
        return partitions.isEmpty()
                ? absent("Partition", name, "partitions")
                : print(partitions, partition -> PartitionDescription.lines(partition, site));
    }

    private boolean reservations(Optional<String> name) {
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        List<Reservation> reservations = name.map(
                        one -> snapshot.upkeep().reservation(one).stream().toList())
                .orElse(snapshot.upkeep().reservations());
        return reservations.isEmpty()
                ? absent("Reservation", name, "reservations")
                : print(reservations, reservation -> ReservationDescription.lines(reservation, snapshot, dates));
    }

    private <T> boolean print(List<T> records, Function<T, List<String>> description) {
        return print(records.stream().map(description).map(this::layOut).collect(joining()));
    }

    private String layOut(List<String> lines) {
        List<String> shown = lines.stream().map(call::shown).toList();
        return modes.contains("oneliner") ? String.join(" ", shown) + "\n" : String.join("\n   ", shown) + "\n\n";
    }

    private boolean print(String text) {
        call.relay().out(text);
        return true;
    }

    /** To find nothing is a failure only if something was named. */
    private boolean absent(String kind, Optional<String> name, String kinds) {
        if (!modes.contains("quiet")) {
            print(name.map(one -> kind + " " + call.shown(one) + " not found\n")
                    .orElse("No " + kinds + " in the system\n"));
        }
        return name.isEmpty();
    }

    private boolean fail(String message) {
        if (!modes.contains("quiet")) {
            call.relay().err(message + "\n");
        }
        return false;
    }
}

package berth.dialect.accounting;

import berth.dialect.Associations;
import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.Filters;
import berth.dialect.JobStep;
import berth.embedded.store.Selection;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Allocation;
import berth.model.Job;
import berth.model.JobId;
import berth.model.JobState;
import berth.model.Problem;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Step;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.os.Users;
import berth.slurm.HostList;
import berth.slurm.JobRefs.WithStep;
import berth.slurm.JobText;
import berth.slurm.RequestText;
import berth.slurm.StateNames;
import berth.slurm.Times;
import berth.slurm.Tres;
import berth.slurm.option.Arguments;
import berth.slurm.option.BadOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which jobs and steps sacct is asked for. */
final class SacctQuery {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,9})([kK]?)(?:-(\\d{1,9})([kK]?))?");

    private final Call call;
    private final Arguments arguments;
    private final Map<JobId, List<WithStep>> named;
    private final Set<JobState> states;
    private final Set<String> nodes;
    private final TimeWindow window;

    SacctQuery(Call call, Arguments arguments) {
        this.call = call;
        this.arguments = arguments;
        this.named = Filters.references(arguments.values("jobs")).stream()
                .collect(Collectors.groupingBy(ref -> ref.job().id()));
        this.states = StateNames.parse(
                Filters.items(arguments, "state"),
                name -> BadOption.fatal("unrecognized job state value '" + name + "'"));
        if (states.equals(Set.of(JobState.COMPLETING))) {
            throw BadOption.fatal("job state %s is not supported / accounted"
                    .formatted(arguments.list("state").getFirst()));
        }
        this.nodes = Set.copyOf(arguments.value("nodelist", HostList::expand).orElse(List.of()));
        this.window = TimeWindow.of(
                arguments, !named.isEmpty(), ZonedDateTime.now(call.caller().timeZone()));
    }

    TimeWindow window() {
        return window;
    }

    /** The jobs that wait or run. */
    Snapshot snapshot() {
        return call.engine().snapshot(new JobFilter(named.keySet(), null));
    }

    /** Read as they are taken, so that all of history can be listed. */
    Stream<SacctRow> entries(Snapshot snapshot) {
        Set<Long> uids = uids();
        Predicate<Job> wanted = owners(uids).and(labels(snapshot)).and(sizes()).and(run -> isInWindow(run, snapshot));
        return new JobSequence(call.engine().history(), snapshot)
                .jobs(new Selection(named.keySet(), window.start(), window.end().plusSeconds(1), uids))
                .flatMap(job -> runs(job, wanted).stream())
                .flatMap(run -> entries(run).stream());
    }

    /** Without --duplicates, only the last that is wanted. */
    private List<Job> runs(Job job, Predicate<Job> wanted) {
        boolean all = arguments.has("duplicates");
        List<Job> runs = (all || arguments.has("state")
                        ? call.engine().history().runsOf(job)
                        : List.of(job))
                .stream()
                        .filter(run -> run.ended() == null || !run.ended().isBefore(window.start()))
                        .filter(wanted)
                        .toList();
        return all || runs.isEmpty() ? runs : List.of(runs.getLast());
    }

    private List<SacctRow> entries(Job job) {
        var entries = new ArrayList<SacctRow>();
        List<WithStep> refs = Stream.of(job.id(), job.family())
                .flatMap(id -> named.getOrDefault(id, List.of()).stream())
                .toList();
        if (named.isEmpty()
                || refs.stream().anyMatch(ref -> ref.step() == null && ref.job().matches(job))) {
            entries.add(new SacctRow(job, Optional.empty()));
        }
        for (Step step : arguments.has("allocations") ? List.<Step>of() : job.steps()) {
            if (step.isShown()
                    && (named.isEmpty() || refs.stream().anyMatch(ref -> new JobStep(job, step).isNamedBy(ref)))
                    && isOnNodes(step.allocation())) {
                entries.add(new SacctRow(job, Optional.of(step)));
            }
        }
        return entries;
    }

    /** As on Slurm, a job that was never eligible is in no window, and is found only by its id or its final state. */
    private boolean isInWindow(Job job, Snapshot snapshot) {
        Optional<Instant> eligible = RequestText.eligible(job, snapshot.reasonFor(job));
        Optional<Instant> start = JobText.start(job);
        Optional<Instant> end = Optional.ofNullable(job.ended());
        if (!arguments.has("state")) {
            return (named.isEmpty() ? eligible : Optional.of(job.submitted()))
                    .filter(since -> window.meets(since, end))
                    .isPresent();
        }
        // To be in a state at one moment, a job must not have left it within that second.
        boolean moment = window.start().equals(window.end()) && !arguments.has("starttime");
        if (moment) {
            return states.contains(job.state() == JobState.COMPLETING ? JobState.RUNNING : job.state())
                    && end.isEmpty()
                    && eligible.filter(since -> window.meets(since, end)).isPresent();
        }
        return (states.contains(JobState.PENDING)
                        && eligible.filter(since -> window.meets(since, start)).isPresent())
                || (states.contains(JobState.RUNNING)
                        && job.run() != null
                        && window.meets(job.run().started(), end))
                || (states.contains(job.state())
                        && end.filter(at -> window.meets(at, end)).isPresent());
    }

    /** Empty for anyone's. */
    private Set<Long> uids() {
        Set<Long> uids = Filters.uids(call, Filters.items(arguments, "user"), name -> {
            throw new Problem("Invalid user id: " + name);
        });
        if (arguments.has("allusers")) {
            uids.clear();
        } else if (uids.isEmpty() && named.isEmpty() && call.user().uid() != 0) {
            uids.add(call.user().uid());
        }
        return uids;
    }

    private Predicate<Job> owners(Set<Long> uids) {
        Set<Long> gids = Filters.items(arguments, "group").stream()
                .map(name ->
                        Users.gid(name).orElseThrow(() -> new Problem("Invalid group id: " + Text.printable(name))))
                .collect(Collectors.toSet());
        return job -> (uids.isEmpty() || uids.contains(job.origin().user().uid()))
                && (gids.isEmpty() || gids.contains(job.origin().user().gid()));
    }

    private Predicate<Job> labels(Snapshot snapshot) {
        Site site = snapshot.site();
        checkQos(site);
        var associations = new Associations(snapshot);
        List<String> clusters = Filters.items(arguments, "clusters");
        boolean here = arguments.has("allclusters")
                || clusters.isEmpty()
                || clusters.stream().anyMatch(name -> CommonOptions.isThisCluster(name, site));
        List<String> features = Filters.items(arguments, "constraints");
        return having("name", job -> job.request().name())
                .and(having("accounts", job -> job.demand().account()))
                .and(having("partition", job -> String.join(",", job.partitions())))
                .and(having("qos", job -> job.demand().qos()))
                .and(having("wckeys", job -> job.request().wckey()))
                .and(having("associations", job -> Integer.toString(associations.idOf(job))))
                .and(having("reason", job -> SacctFields.reason(job, snapshot)))
                .and(job -> here
                        && features.stream().allMatch(RequestText.features(job).orElse("")::contains))
                .and(job -> nodes.isEmpty()
                        || job.allocation().filter(this::isOnNodes).isPresent());
    }

    private Predicate<Job> sizes() {
        Predicate<Long> nodeCount = range("nnodes", "node");
        Predicate<Long> cpuCount = range("ncpus", "cpu");
        Optional<Long> shortest = arguments.value("timelimit-min", SacctQuery::minutes);
        Optional<Long> longest =
                arguments.value("timelimit-max", SacctQuery::minutes).or(() -> shortest);
        return job -> {
            Tres held = job.allocation().map(it -> Tres.of(it.shares())).orElse(Tres.NONE);
            long minutes = minutes(job.demand().timeLimit());
            return nodeCount.test(held.nodes())
                    && cpuCount.test(held.cpus())
                    && minutes >= shortest.orElse(0L)
                    && minutes <= longest.orElse(Long.MAX_VALUE);
        };
    }

    private Predicate<Job> having(String option, Function<Job, @Nullable String> fact) {
        return Filters.items(arguments, option).isEmpty() ? _ -> true : Filters.having(arguments.values(option), fact);
    }

    private boolean isOnNodes(Allocation held) {
        return nodes.isEmpty() || !Collections.disjoint(nodes, held.nodes());
    }

    private void checkQos(Site site) {
        List<String> known = site.policy().qos().stream().map(Qos::name).toList();
        for (String name : Filters.items(arguments, "qos")) {
            if (!Filters.among(known).test(name)) {
                call.error("You gave a bad qos '%s'. Valid QOS's are %s"
                        .formatted(Text.printable(name), String.join(",", known)));
                throw BadOption.fatal("problem processing qos list");
            }
        }
    }

    private Predicate<Long> range(String option, String noun) {
        return arguments
                .<Predicate<Long>>value(option, text -> {
                    Matcher range = RANGE.matcher(text);
                    if (!range.matches()) {
                        throw new Problem(
                                "Invalid numeric value \"%s\" for requested %s range.\ngive a number such as 4, or a range such as 4-16"
                                        .formatted(Text.printable(text), noun));
                    }
                    long least = count(range.group(1), range.group(2));
                    long most = range.group(3) == null ? least : count(range.group(3), range.group(4));
                    return count -> count >= least && count <= most;
                })
                .orElse(_ -> true);
    }

    private static long count(String digits, String unit) {
        return Long.parseLong(digits) * (unit.isEmpty() ? 1 : 1024);
    }

    private static long minutes(String text) {
        return minutes(Times.tryParseLimit(text)
                .orElseThrow(() -> new Problem("Invalid time limit specification: " + Text.printable(text)
                        + "\ngive minutes, HH:MM:SS or DAYS-HOURS")));
    }

    private static long minutes(TimeLimit limit) {
        return limit.duration().map(Duration::toMinutes).orElse(Long.MAX_VALUE);
    }
}

package berth.dialect.listing;

import static berth.slurm.option.Option.honoured;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.Filters;
import berth.dialect.SlurmCommand;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Demand;
import berth.model.Job;
import berth.model.JobState;
import berth.model.Policy;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Site;
import berth.schedule.Priorities;
import berth.slurm.JobRefs;
import berth.slurm.RequestText;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Column;
import berth.slurm.table.Columns;
import berth.slurm.table.Format;
import berth.slurm.table.Order;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

public final class Sprio implements SlurmCommand {
    private static final String LONG = "%.15i %9r %.8u %.10Y %.10S %.10A %.10B %.10F %.10J %.10P %.10Q %.11N %.20T";
    private static final String LONG_NORMALISED = "%.15i %9r %.8u %10y %10a %10b %10f %10j %10p %10q %20t";

    /** A small letter shows the factor, and its capital the factor times its weight. berth has none for some. */
    private record Factor(
            String letter,
            String title,
            ToIntFunction<Policy.Weights> weight,
            Function<Priorities.Factors, Double> value) {}

    private static final List<Factor> FACTORS = List.of(
            new Factor("a", "AGE", Policy.Weights::age, Priorities.Factors::age),
            new Factor("b", "ASSOC", _ -> 0, _ -> 0.0),
            new Factor("f", "FAIRSHARE", Policy.Weights::fairShare, Priorities.Factors::fairShare),
            new Factor("j", "JOBSIZE", _ -> 0, _ -> 0.0),
            new Factor("p", "PARTITION", Policy.Weights::partition, Priorities.Factors::partition),
            new Factor("q", "QOS", Policy.Weights::qos, Priorities.Factors::qos));

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-j, --jobs[=IDS]", "Only these jobs."),
                    honoured("-p, --partition=NAMES", "Only in these partitions."),
                    honoured("-u, --user=USERS", "Only these users' jobs.").alias("users"),
                    honoured("-n, --norm", "Each factor from 0 to 1, without its weight."),
                    honoured("-w, --weights", "The site's weights instead."),
                    honoured("-l, --long", "More columns."),
                    honoured("-o, --format=FORMAT", "The columns, such as \"%i %Y %F\".")
                            .setBy("SPRIO_FORMAT"),
                    honoured("-S, --sort=LETTERS", "The order, in the letters of --format."),
                    honoured("--sibling", "Jobs' copies on other clusters too; there are none."),
                    CommonOptions.NO_HEADER,
                    CommonOptions.CLUSTERS,
                    CommonOptions.HELP))
            .plus(CommonOptions.FEDERATION_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    /** A job in one of its partitions. */
    private record Line(Job job, Demand demand, long priority, Priorities.Factors factors) {}

    @Override
    public String usage() {
        return "[OPTION...]\nLists what makes up the priority of each job that waits its turn.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        Arguments arguments = CommonOptions.withVariables(call, commandLine, OPTIONS);
        List<JobRefs.WithStep> named = SqueueQuery.named(arguments);
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        CommonOptions.checkClusters(arguments, snapshot.site());
        Policy.Weights weights = snapshot.site().policy().weights();
        if (weights == null) {
            call.relay()
                    .err(
                            "You are not running a supported priority plugin\n(priority/basic).\nOnly 'priority/multifactor' is supported.\n");
            call.say("jobs here go in the order of submission; for factors, give the site file a [priority] table");
            return 1;
        }
        String format = arguments.value("format").orElseGet(() -> standardFormat(arguments, weights));
        Consumer<String> unknown = letter -> call.error("Invalid job format specification: " + letter);
        boolean header = !arguments.has("noheader");
        if (arguments.has("weights")) {
            Format.ofLetters(format, weightColumns(), unknown)
                    .print(header, List.of(weights), call::shown, call.relay()::out);
            return 0;
        }
        List<Job> jobs = snapshot.jobs().stream()
                .filter(job -> waitsItsTurn(job, snapshot)
                        && (named.isEmpty()
                                || named.stream().anyMatch(ref -> ref.job().matches(job))))
                .toList();
        if (jobs.isEmpty() && !named.isEmpty()) {
            call.relay().out("Unable to find jobs matching user/id(s) specified\n");
            return 0;
        }
        Columns<Line> columns = columns(snapshot.site(), weights);
        Order<Line> order = columns.order(arguments.value("sort").orElse("i,r"), letter -> {
            throw new Problem(
                    "Invalid sort specification: " + letter + "\nsort by the letters of --format, as in -S -y");
        });
        Format.ofLetters(format, columns, unknown)
                .print(
                        header,
                        order.sort(lines(call, arguments, jobs, snapshot.priorities(), weights)),
                        call::shown,
                        call.relay()::out);
        return 0;
    }

    private static boolean waitsItsTurn(Job job, Snapshot snapshot) {
        return job.state() == JobState.PENDING
                && job.request().queueing().hold() == Queueing.Hold.NONE
                && RequestText.eligible(job, Optional.empty())
                        .filter(since -> !since.isAfter(snapshot.taken()))
                        .isPresent();
    }

    private static List<Line> lines(
            Call call, Arguments arguments, List<Job> jobs, Priorities priorities, Policy.Weights weights) {
        Set<Long> uids = Filters.uids(call, arguments.list("user"), name -> call.error("Invalid user: " + name));
        List<String> partitions = arguments.list("partition");
        return jobs.stream()
                .filter(job -> !arguments.has("user")
                        || uids.contains(job.origin().user().uid()))
                .flatMap(job -> job.demands().stream()
                        .filter(demand -> partitions.isEmpty() || partitions.contains(demand.partition()))
                        .map(demand -> new Line(
                                job, demand, priorities.of(job, demand), priorities.factors(job, demand, weights))))
                .toList();
    }

    /** Only the factors that have a weight. */
    private static String standardFormat(Arguments arguments, Policy.Weights weights) {
        boolean normalised = arguments.has("norm");
        if (arguments.has("long")) {
            return normalised ? LONG_NORMALISED : LONG;
        }
        return "%.15i %9r" + (arguments.has("user") ? " %.8u" : "") + (normalised ? " %10y" : " %.10Y %.10S")
                + FACTORS.stream()
                        .filter(factor -> factor.weight.applyAsInt(weights) > 0)
                        .map(factor ->
                                normalised ? " %10" + factor.letter : " %.10" + factor.letter.toUpperCase(Locale.ROOT))
                        .collect(joining());
    }

    private static Columns<Line> columns(Site site, Policy.Weights weights) {
        var columns = new Columns<Line>();
        columns.add("%i", "JOBID", line -> line.job.id().number());
        columns.add("%r", "PARTITION", line -> line.demand.partition());
        columns.add("%u", "USER", line -> line.job.origin().user().name());
        columns.add("%o", "ACCOUNT", line -> requireNonNullElse(line.demand.account(), "(null)"));
        columns.add("%n", "QOSNAME", line -> line.demand.qos());
        columns.add("%N", "NICE", line -> line.job.request().queueing().nice());
        columns.add("%Y", "PRIORITY", Line::priority);
        columns.add(
                "%y",
                Column.<Line>of("PRIORITY", line -> JobColumns.fraction(line.priority))
                        .sortedBy(Line::priority));
        columns.addFixed("%c", "CLUSTER", site.name());
        columns.addFixed("%S", "SITE", 0);
        columns.addFixed("%t %T", "TRES", "");
        for (Factor factor : FACTORS) {
            Function<Line, Double> value = line -> factor.value.apply(line.factors);
            columns.add("%" + factor.letter, factor.title, value.andThen(it -> String.format(Locale.ROOT, "%.7f", it)));
            columns.add(
                    "%" + factor.letter.toUpperCase(Locale.ROOT),
                    factor.title,
                    value.andThen(it -> Math.round(it * factor.weight.applyAsInt(weights))));
        }
        return columns;
    }

    private static Columns<Policy.Weights> weightColumns() {
        var columns = new Columns<Policy.Weights>();
        columns.addFixed("%i", "JOBID", "Weights");
        columns.addFixed("%S", "SITE", 1);
        columns.addFixed("%t %T", "TRES", "(null)");
        Map.ofEntries(
                        entry("%r", "PARTITION"),
                        entry("%u", "USER"),
                        entry("%o", "ACCOUNT"),
                        entry("%n", "QOSNAME"),
                        entry("%N", "NICE"),
                        entry("%y %Y", "PRIORITY"),
                        entry("%c", "CLUSTER"))
                .forEach((keys, title) -> columns.addFixed(keys, title, ""));
        for (Factor factor : FACTORS) {
            columns.add(
                    "%" + factor.letter + " %" + factor.letter.toUpperCase(Locale.ROOT),
                    factor.title,
                    factor.weight::applyAsInt);
        }
        return columns;
    }
}

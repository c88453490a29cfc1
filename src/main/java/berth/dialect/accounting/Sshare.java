package berth.dialect.accounting;

import static berth.slurm.option.Option.honoured;
import static java.util.Objects.requireNonNull;

import berth.dialect.Associations;
import berth.dialect.Associations.Association;
import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.Filters;
import berth.dialect.SlurmCommand;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Job;
import berth.model.JobState;
import berth.schedule.Priorities;
import berth.slurm.RequestText;
import berth.slurm.Tres;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Field;
import berth.slurm.table.Fields;
import berth.slurm.table.Report;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

public final class Sshare implements SlurmCommand {
    private static final String PLAIN = "RawShares,NormShares,RawUsage,EffectvUsage,FairShare";
    private static final String LONG =
            "RawShares,NormShares,RawUsage,NormUsage,EffectvUsage,FairShare,LevelFS,GrpTRESMins,TRESRunMins";
    private static final int HELP_WIDTH = 17;

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-A, --accounts=NAMES", "Only these accounts."),
                    honoured("-u, --users=USERS", "These users instead of you."),
                    honoured("-a, --all", "Every user."),
                    honoured("-U, --Users", "Leave the accounts' own lines out."),
                    honoured("-m, --partition", "A column for the partition, which no association has."),
                    honoured("-l, --long", "More columns."),
                    honoured("-o, --format=FIELDS", "The columns, such as Account%30,FairShare."),
                    honoured("-e, --helpformat", "List the fields."),
                    CommonOptions.CLUSTERS,
                    CommonOptions.HELP))
            .plus(Report.OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    /** {@code depth} counts those of its ancestors that are listed. */
    private record Line(Association association, int depth, Priorities.Standing standing) {
        boolean isUser() {
            return association.user() != null;
        }

        boolean isTop() {
            return association.parentId() == 0;
        }
    }

    @Override
    public String usage() {
        return "[OPTION...]\nLists each account's and user's share of the site, and what they have used of it.";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments commandLine) {
        SlurmCommand.rejectOperands(commandLine);
        Arguments arguments = CommonOptions.withVariables(call, commandLine, OPTIONS);
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        Fields<Line> known = fields(snapshot);
        if (arguments.has("helpformat")) {
            call.relay().out(known.help(HELP_WIDTH));
            return 0;
        }
        CommonOptions.checkClusters(arguments, snapshot.site());
        String format = arguments.has("format")
                ? String.join(",", arguments.values("format"))
                : "Account,User," + (arguments.has("partition") ? "Partition," : "")
                        + (arguments.has("long") ? LONG : PLAIN);
        Report.of(known.select(format), arguments)
                .print(lines(call, arguments, snapshot), call::shown, call.relay()::out);
        return 0;
    }

    private static List<Line> lines(Call call, Arguments arguments, Snapshot snapshot) {
        List<String> accounts = Filters.items(arguments, "accounts");
        List<String> users = arguments.has("users")
                ? Filters.items(arguments, "users")
                : List.of(call.user().name());
        Priorities priorities = snapshot.priorities();

        var depths = new HashMap<Integer, Integer>();
        var lines = new ArrayList<Line>();
        for (Association each : Associations.listed(snapshot, call.user().name())) {
            String account = each.account().name();
            boolean listed = (accounts.isEmpty() || Filters.among(accounts).test(account))
                    && (each.user() == null
                            ? !arguments.has("Users")
                            : arguments.has("all") || users.contains(each.user()));
            if (listed) {
                depths.put(each.id(), depths.getOrDefault(each.parentId(), -1) + 1);
                Priorities.Standing standing = each.user() != null
                        ? priorities.ofUser(account, each.user())
                        : each.parentId() == 0 ? priorities.ofSite() : priorities.ofAccount(account);
                lines.add(new Line(each, requireNonNull(depths.get(each.id())), standing));
            }
        }
        return lines;
    }

    /** Where jobs go in the order of submission, no use is counted, and Slurm shows zeros. */
    private static Fields<Line> fields(Snapshot snapshot) {
        boolean counted = snapshot.site().policy().weights() != null;
        Function<Double, String> fraction = value -> String.format(Locale.ROOT, "%.6f", counted ? value : 0.0);
        return new Fields<Line>(List.of(
                Field.text(
                        "Account",
                        -20,
                        line -> line.association.account().name().isEmpty()
                                ? ""
                                : " ".repeat(line.depth)
                                        + line.association.account().name()),
                Field.text("Cluster", 10, _ -> snapshot.site().name()),
                Field.text("EffectvUsage", 13, line -> fraction.apply(line.standing.effectiveUse())),
                Field.text("FairShare", 10, line -> line.isUser() ? fraction.apply(line.standing.factor()) : ""),
                Field.blank("GrpTRESMins", 30),
                Field.text("GrpTRESRaw", 30, line -> counted ? minutes(line.standing.held()) : ""),
                Field.number("ID", 6, line -> line.association.id()),
                Field.blank("LevelFS", 10),
                Field.text("NormShares", 11, line -> counted ? fraction.apply(line.standing.share()) : ""),
                Field.text(
                        "NormUsage", 11, line -> counted && !line.isTop() ? fraction.apply(line.standing.use()) : ""),
                Field.blank("Partition", 12),
                Field.number("RawShares", 10, line -> line.isTop() ? "" : line.association.shares()),
                Field.number(
                        "RawUsage", 11, line -> counted ? line.standing.held().costMillis() / 1000 : 0),
                Field.text("TRESRunMins", 30, line -> committed(line, snapshot)),
                Field.text("User", 10, line -> line.association.userName())));
    }

    /** Memory and nodes are not counted, so they are left out. */
    private static String minutes(Priorities.Held held) {
        return "cpu=%s,billing=%s,gres/gpu=%s"
                .formatted(held.cpuMillis() / 60_000, held.costMillis() / 60_000, held.gpuMillis() / 60_000);
    }

    /** What its running jobs hold, times the minutes that they have left. */
    private static String committed(Line line, Snapshot snapshot) {
        Tres sum = Tres.NONE;
        for (Job job : snapshot.jobs()) {
            boolean own = line.isTop()
                    || ((line.association.account().name().isEmpty()
                                    || line.association
                                            .account()
                                            .name()
                                            .equals(job.demand().account()))
                            && (!line.isUser() || job.origin().user().name().equals(line.association.user())));
            if (own && job.state() == JobState.RUNNING) {
                long minutes = Math.max(
                        0,
                        job.demand().timeLimit().minutes()
                                - job.elapsed(snapshot.taken()).toMinutes());
                Tres held = RequestText.tres(job, snapshot.site());
                sum = sum.plus(new Tres(
                        held.cpus() * minutes,
                        held.memory().times(minutes),
                        held.nodes() * minutes,
                        held.gpus() * minutes));
            }
        }
        return "cpu=%s,mem=%s,energy=0,node=%s,billing=%1$s,fs/disk=0,vmem=0,pages=0,gres/gpu=%s"
                .formatted(sum.cpus(), sum.memory().mebibytes(), sum.nodes(), sum.gpus());
    }
}

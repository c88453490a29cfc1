package berth.dialect.accounting;

import static berth.slurm.option.Option.honoured;

import berth.dialect.Associations;
import berth.dialect.Associations.Association;
import berth.dialect.Call;
import berth.dialect.CommonOptions;
import berth.dialect.SlurmCommand;
import berth.dialect.accounting.SacctmgrQuery.Condition;
import berth.dialect.accounting.SacctmgrQuery.Switch;
import berth.dialect.accounting.SacctmgrRow.Trackable;
import berth.engine.JobFilter;
import berth.engine.Snapshot;
import berth.model.Account;
import berth.model.Problem;
import berth.model.Site;
import berth.model.Text;
import berth.slurm.option.Arguments;
import berth.slurm.option.OptionTable;
import berth.slurm.table.Field;
import berth.slurm.table.Report;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Shows a site's accounts and QOS. They come from the site file, so it changes nothing. */
public final class Sacctmgr implements SlurmCommand {
    private static final List<String> CHANGES = List.of(
            "add",
            "archive",
            "clear",
            "create",
            "delete",
            "dump",
            "load",
            "modify",
            "reconfigure",
            "remove",
            "shutdown",
            "update");

    private static final List<Trackable> TRACKABLES = List.of(
            new Trackable("cpu", "", 1),
            new Trackable("mem", "", 2),
            new Trackable("energy", "", 3),
            new Trackable("node", "", 4),
            new Trackable("billing", "", 5),
            new Trackable("fs", "disk", 6),
            new Trackable("vmem", "", 7),
            new Trackable("pages", "", 8),
            new Trackable("gres", "gpu", 1001));

    private static final String JOB_LIMITS = "MaxJobs,MaxNodes,MaxCPUs,MaxSubmit,MaxWall,MaxCPUMins,QOS,DefaultQOS";

    /** What can be listed, with its usual columns, and those that "withassoc" adds. */
    private enum Entity {
        ACCOUNTS(
                "Account,Descr,Org",
                ",Cluster,ParentName,User,Share,Priority,GrpJobs,GrpNodes,GrpCPUs,GrpMem,GrpSubmit,GrpWall,GrpCPUMins,"
                        + JOB_LIMITS),
        ASSOCIATIONS(
                "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,GrpTRESMins,MaxJobs,"
                        + "MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,DefaultQOS,GrpTRESRunMins",
                ""),
        CLUSTERS(
                "Cluster,ControlHost,ControlPort,RPC,Share,GrpJobs,GrpTRES,GrpSubmit,MaxJobs,MaxTRES,MaxSubmit,MaxWall,QOS,DefaultQOS",
                ""),
        QOS(
                "Name,Priority,GraceTime,Preempt,PreemptExemptTime,PreemptMode,Flags%40,UsageThres,UsageFactor,GrpTRES,"
                        + "GrpTRESMins,GrpTRESRunMins,GrpJobs,GrpSubmit,GrpWall,MaxTRES,MaxTRESPerNode,MaxTRESMins,MaxWall,"
                        + "MaxTRESPU,MaxJobsPU,MaxSubmitPU,MaxTRESPA,MaxJobsPA,MaxSubmitPA,MinTRES",
                ""),
        TRES("Type,Name%15,ID", ""),
        USERS("User,DefaultAccount,Admin", ",Cluster,Account,Partition,Share,Priority," + JOB_LIMITS),
        WCKEYS("WCKey,Cluster,User", "");

        private final String columns;
        private final String ofAssociations;

        Entity(String columns, String ofAssociations) {
            this.columns = columns;
            this.ofAssociations = ofAssociations;
        }
    }

    private static final OptionTable OPTIONS = new OptionTable(List.of(
                    honoured("-s, --associations", "With each user's or account's associations."),
                    honoured("-r, --readonly", "Change nothing, as berth never does."),
                    honoured("-i, --immediate", "Ask no questions, as berth never does."),
                    honoured("-Q, --quiet", "Print only the table and errors."),
                    CommonOptions.SHORT_HELP))
            .plus(Report.OPTIONS)
            .plus(CommonOptions.DUMP_OPTIONS)
            .plus(CommonOptions.BASIC_OPTIONS);

    @Override
    public String usage() {
        return """
                [OPTION...] show ENTITY [NAME...] [KEY=VALUE...] [withassoc] [format=FIELDS]
                Lists the site's users, accounts, associations, qos, clusters or tres.""";
    }

    @Override
    public OptionTable options() {
        return OPTIONS;
    }

    @Override
    public int run(Call call, Arguments arguments) {
        arguments.warnings().forEach(call::warn);
        List<String> words = arguments.operands();
        checkVerb(words.isEmpty() ? "" : words.getFirst());
        Entity entity = SacctmgrQuery.startOf(words.size() < 2 ? "" : words.get(1), Entity.values())
                .orElseThrow(
                        () -> new Problem(
                                "No valid entity in list command\nberth lists users, accounts, associations, qos, clusters and tres"));
        var query = new SacctmgrQuery(words.subList(2, words.size()));
        boolean withAssociations = arguments.has("associations") || query.has(Switch.WITHASSOCIATIONS);
        Snapshot snapshot = call.engine().snapshot(JobFilter.UNFINISHED);
        Site site = snapshot.site();
        String format = query.format()
                .orElse(entity.columns
                        + (withAssociations ? entity.ofAssociations : "")
                        + (query.has(Switch.WITHCOORDINATORS) ? ",Coordinators" : ""));
        List<Field<SacctmgrRow>> fields = SacctmgrFields.of(site, query.has(Switch.TREE))
                .select(
                        format,
                        name -> new Problem("Unknown field '" + name + "'\nleave format= out to see the usual ones"));
        var rows =
                new Rows(site, query, Associations.listed(snapshot, call.user().name()), withAssociations);
        Report.of(fields, arguments).print(rows.of(entity).toList(), call::shown, call.relay()::out);
        return 0;
    }

    private static void checkVerb(String word) {
        String verb = word.toLowerCase(Locale.ROOT);
        if (verb.length() >= 3 && CHANGES.stream().anyMatch(change -> change.startsWith(verb))) {
            throw new Problem("""
                    sacctmgr only shows things here: accounts, their users and QOS come from the site file
                    edit its [each_user], [[users]], [[accounts]] and [[qos]], and then run: scontrol reconfigure""");
        }
        if (verb.length() < 3 || !("show".startsWith(verb) || "list".startsWith(verb))) {
            throw new Problem(
                    (verb.isEmpty() ? "there is no interactive mode" : "invalid keyword: " + Text.printable(word))
                            + "\ntry: sacctmgr show associations");
        }
    }

    private record Rows(Site site, SacctmgrQuery query, List<Association> associations, boolean withAssociations) {
        Stream<SacctmgrRow> of(Entity entity) {
            SacctmgrRow row = SacctmgrRow.EMPTY;
            return switch (entity) {
                case USERS -> users();
                case ACCOUNTS -> accounts();
                case ASSOCIATIONS ->
                    wanted().filter(it -> query.allows(Condition.NAMES, it.id()))
                            .map(row::withAssociation);
                case QOS ->
                    site.policy().qos().stream()
                            .filter(qos -> query.allows(Condition.NAMES, qos.name())
                                    && query.allows(Condition.QOSLEVEL, qos.name())
                                    && query.allows(
                                            Condition.IDS, site.policy().qos().indexOf(qos) + 1))
                            .map(row::withQos);
                case CLUSTERS ->
                    Stream.of(row.withCluster(site))
                            .filter(_ -> query.allows(Condition.NAMES, site.name())
                                    && query.allows(Condition.CLUSTERS, site.name()));
                case TRES ->
                    TRACKABLES.stream()
                            .filter(it -> query.allows(Condition.TYPES, it.type())
                                    && query.allows(Condition.NAMES, it.name())
                                    && query.allows(Condition.IDS, it.id()))
                            .map(row::withTrackable);
                case WCKEYS -> Stream.empty();
            };
        }

        private Stream<SacctmgrRow> users() {
            return associations.stream()
                    .filter(it -> withAssociations
                            || query.allows(Condition.ACCOUNTS, it.account().name()))
                    .flatMap(it -> Stream.ofNullable(it.user()))
                    .distinct()
                    .sorted()
                    .filter(user -> query.allows(Condition.NAMES, user)
                            && query.allows(Condition.USERS, user)
                            && query.allows(Condition.DEFAULTACCOUNTS, SacctmgrFields.defaultAccount(site, user)))
                    .flatMap(user -> joined(SacctmgrRow.EMPTY.withUser(user), it -> user.equals(it.user())));
        }

        private Stream<SacctmgrRow> accounts() {
            return associations.stream()
                    .filter(it -> it.user() == null)
                    .map(Association::account)
                    .sorted(Comparator.comparing(Account::name))
                    .filter(account -> query.allows(Condition.NAMES, account.name())
                            && query.allows(Condition.ACCOUNTS, account.name()))
                    .flatMap(account -> joined(
                            SacctmgrRow.EMPTY.withAccount(account),
                            it -> it.account().equals(account)));
        }

        /** A line for each of its associations that is wanted, or one line if none is. */
        private Stream<SacctmgrRow> joined(SacctmgrRow row, Predicate<Association> own) {
            List<SacctmgrRow> lines = wanted().filter(it -> withAssociations && own.test(it))
                    .sorted(Comparator.comparing(it -> it.account().name()))
                    .map(row::withAssociation)
                    .toList();
            return lines.isEmpty() ? Stream.of(row) : lines.stream();
        }

        private Stream<Association> wanted() {
            boolean everyAccount =
                    query.has(Switch.WITHSUBACCOUNTS) && query.allows(Condition.ACCOUNTS, Associations.ROOT);
            return associations.stream()
                    .filter(it -> everyAccount
                            || query.allows(Condition.ACCOUNTS, it.account().name()))
                    .filter(it -> query.allows(Condition.USERS, it.userName()) && query.allows(Condition.IDS, it.id()))
                    .filter(_ ->
                            query.allows(Condition.CLUSTERS, site.name()) && query.allows(Condition.PARTITIONS, ""))
                    .filter(it -> SacctmgrFields.allowedQos(site, it.account()).stream()
                            .anyMatch(qos -> query.allows(Condition.QOSLEVEL, qos)))
                    .filter(it -> !query.has(Switch.ONLYDEFAULTS)
                            || (it.user() != null
                                    && it.account().name().equals(SacctmgrFields.defaultAccount(site, it.user()))))
                    .sorted(query.has(Switch.ONLYDEFAULTS) ? Comparator.comparing(Association::userName) : (_, _) -> 0);
        }
    }
}

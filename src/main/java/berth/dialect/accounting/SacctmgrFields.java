package berth.dialect.accounting;

import static java.util.stream.Collectors.joining;

import berth.dialect.Associations;
import berth.dialect.Associations.Association;
import berth.model.Account;
import berth.model.Cap;
import berth.model.Limits;
import berth.model.Memory;
import berth.model.Qos;
import berth.model.Site;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Times;
import berth.slurm.Tres;
import berth.slurm.Units;
import berth.slurm.table.Field;
import berth.slurm.table.Fields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that sacctmgr can show. Every kind of listing takes them all. */
final class SacctmgrFields {
    private final List<Field<SacctmgrRow>> fields = new ArrayList<>();
    private final Site site;

    private SacctmgrFields(Site site) {
        this.site = site;
    }

    static Fields<SacctmgrRow> of(Site site, boolean tree) {
        var all = new SacctmgrFields(site);
        all.addOwners(tree);
        all.addAssociation();
        all.addLimits();
        all.addOthers();
        return new Fields<>(all.fields)
                .alias("Account", "Acct")
                .alias("Admin", "AdminLevel")
                .alias("Def Acct", "DefaultAccount")
                .alias("Def QOS", "DefaultQOS")
                .alias("Def WCKey", "DefaultWCKey")
                .alias("Descr", "Description")
                .alias("Org", "Organization")
                .alias("Coord Accounts", "Coordinators")
                .alias("QOS", "QOSLevel")
                .alias("Share", "Shares", "FairShare")
                .alias("UsageThres", "UsageThreshold")
                .alias("GrpMem", "GrpMemory")
                .alias("GrpSubmit", "GrpSubmitJobs")
                .alias("MaxSubmit", "MaxSubmitJobs")
                .alias("MaxWall", "MaxWallDurationPerJob")
                .alias("MaxTRES", "MaxTRESPerJob")
                .alias("MinTRES", "MinTRESPerJob")
                .alias("MaxTRESMins", "MaxTRESMinsPerJob")
                .alias("MaxCPUs", "MaxCPUsPerJob")
                .alias("MaxNodes", "MaxNodesPerJob")
                .alias("MaxTRESPU", "MaxTRESPerUser")
                .alias("MaxCPUsPU", "MaxCPUsPerUser")
                .alias("MaxNodesPU", "MaxNodesPerUser")
                .alias("MaxJobsPU", "MaxJobsPerUser")
                .alias("MaxSubmitPU", "MaxSubmitJobsPerUser", "MaxSubmitJobsPU")
                .alias("MaxTRESPA", "MaxTRESPerAccount")
                .alias("MaxJobsPA", "MaxJobsPerAccount")
                .alias("MaxSubmitPA", "MaxSubmitJobsPerAccount", "MaxSubmitJobsPA");
    }

    /** The account of a job that names none. */
    static String defaultAccount(Site site, String user) {
        return site.policy().accounts().stream()
                .filter(account -> account.admits(user))
                .map(Account::name)
                .findFirst()
                .orElse("");
    }

    static List<String> allowedQos(Site site, Account account) {
        return account.qos().isEmpty()
                ? site.policy().qos().stream().map(Qos::name).toList()
                : account.qos();
    }

    private void addOwners(boolean tree) {
        Function<Association, String> account =
                tree ? Association::indentedAccount : it -> it.account().name();
        add(
                "Account",
                tree ? -20 : 10,
                row -> association(row).map(account).or(() -> account(row).map(Account::name)));
        add("User", 10, row -> user(row).or(() -> association(row).map(Association::user)));
        add(
                "Name",
                10,
                row -> qos(row).map(Qos::name)
                        .or(() -> trackable(row).map(SacctmgrRow.Trackable::name))
                        .or(() -> user(row)));
        add("Def Acct", 10, row -> user(row).map(user -> defaultAccount(site, user)));
        add("Admin", 9, row -> user(row).map(user -> user.equals("root") ? "Administrator" : "None"));
        add("Org", 20, row -> account(row).map(Account::name));
        add(
                "Descr",
                20,
                row -> account(row)
                        .map(it -> it.name().equals(Associations.ROOT) ? "default root account" : it.name())
                        .or(() -> qos(row).map(Qos::name)));
    }

    private void addAssociation() {
        List<String> allQos = site.policy().qos().stream().map(Qos::name).toList();
        String usualQos = allQos.getFirst();
        Function<SacctmgrRow, Optional<List<String>>> allowed =
                row -> association(row).map(it -> allowedQos(site, it.account()));
        add(
                "Cluster",
                10,
                row -> Optional.of(site.name()).filter(_ -> row.association() != null || row.cluster() != null));
        add(
                "Share",
                9,
                row -> association(row)
                        .map(Association::shares)
                        .or(() -> cluster(row).map(_ -> 1)));
        add(
                "QOS",
                20,
                row -> allowed.apply(row)
                        .map(names -> names.stream().sorted().collect(joining(",")))
                        .or(() -> cluster(row).map(_ -> usualQos)));
        add("Def QOS", 9, row -> allowed.apply(row).map(List::getFirst).filter(name -> !name.equals(usualQos)));
        add(
                "ID",
                6,
                row -> association(row)
                        .map(Association::id)
                        .or(() -> qos(row).map(it -> allQos.indexOf(it.name()) + 1))
                        .or(() -> trackable(row).map(SacctmgrRow.Trackable::id)));
        add(
                "ParentName",
                10,
                row -> association(row)
                        .filter(it -> it.user() == null && it.parentId() != 0)
                        .map(_ -> Associations.ROOT));
        add("ParentID", 8, row -> association(row).map(Association::parentId));
    }

    private void addLimits() {
        Function<SacctmgrRow, Optional<Limits>> ofAccount =
                row -> association(row).filter(it -> it.user() == null).map(Association::limits);
        Function<SacctmgrRow, Optional<Limits>> ofUser =
                row -> association(row).filter(it -> it.user() != null).map(Association::limits);
        Function<SacctmgrRow, Optional<Cap>> group = row -> qos(row).map(Qos::inAll)
                .or(() -> ofAccount.apply(row).map(Limits::inAll))
                .or(() -> ofUser.apply(row).map(limits -> limits.inAll().withJobs(null)));
        Function<SacctmgrRow, Optional<Cap>> job = row -> qos(row).map(Qos::perJob);
        Function<SacctmgrRow, Optional<Cap>> user = row -> qos(row).map(Qos::perUser);
        add("Priority", 10, row -> qos(row).map(Qos::priority));
        add(
                "MaxWall",
                11,
                row -> qos(row).map(Qos::maxTime)
                        .or(() -> association(row).map(it -> it.limits().maxTime()))
                        .flatMap(TimeLimit::duration)
                        .map(Times::full));
        add("MaxJobs", 7, row -> ofUser.apply(row).map(limits -> limits.inAll().jobs()));
        add("MaxSubmit", 9, row -> ofUser.apply(row).map(Limits::maxSubmitted));
        add("GrpSubmit", 9, row -> ofAccount.apply(row).map(Limits::maxSubmitted));
        addCap("GrpJobs", 7, group, Cap::jobs);
        addCap("GrpTRES", 13, group, SacctmgrFields::tres);
        addCap("GrpCPUs", 8, group, Cap::cpus);
        addCap("GrpNodes", 8, group, Cap::nodes);
        addCap(
                "GrpMem",
                7,
                group,
                cap -> cap.mebibytes() == null ? null : Units.SUITABLE.memory(new Memory(cap.mebibytes())));
        addCap("MaxTRES", 13, job, SacctmgrFields::tres);
        addCap("MaxCPUs", 8, job, Cap::cpus);
        addCap("MaxNodes", 8, job, Cap::nodes);
        addCap("MaxJobsPU", 9, user, Cap::jobs);
        addCap("MaxTRESPU", 13, user, SacctmgrFields::tres);
        addCap("MaxCPUsPU", 9, user, Cap::cpus);
        addCap("MaxNodesPU", 10, user, Cap::nodes);
        add("MaxSubmitPU", 11, row -> qos(row).map(Qos::maxSubmittedPerUser));
    }

    private void addOthers() {
        addUnused("Partition=10 GrpWall=11 GrpTRESMins=13 GrpTRESRunMins=13 GrpCPUMins=11 GrpJobsAccrue=13"
                + " MaxTRESPerNode=14 MaxTRESMins=13 MaxCPUMins=11 MaxJobsAccrue=13 MaxTRESPA=13 MaxJobsPA=9"
                + " MaxSubmitPA=11 MinTRES=13 MinPrioThres=12 Preempt=10 PreemptExemptTime=19 Flags=20 UsageThres=10"
                + " WCKey=10 WCKeys=20 ControlHost=15 ControlPort=12 RPC=5 LFT=6 RGT=6");
        fields.add(Field.blank("Def WCKey", 10));
        fields.add(Field.blank("Coord Accounts", 20));
        add("GraceTime", 10, row -> qos(row).map(_ -> Times.full(Duration.ZERO)));
        add("PreemptMode", 11, row -> qos(row).map(_ -> "cluster"));
        add("UsageFactor", 11, row -> qos(row).map(_ -> "1.000000"));
        add("Type", 8, row -> trackable(row).map(SacctmgrRow.Trackable::type));
        add("NodeCount", 9, row -> cluster(row).map(it -> it.nodes().size()));
        add("TRES", 20, row -> cluster(row).map(SacctmgrFields::size));
    }

    private void add(String title, int width, Function<SacctmgrRow, Optional<?>> value) {
        fields.add(Field.text(
                title, width, row -> value.apply(row).map(Object::toString).orElse("")));
    }

    private void addCap(
            String title, int width, Function<SacctmgrRow, Optional<Cap>> cap, Function<Cap, @Nullable Object> limit) {
        add(title, width, row -> cap.apply(row).map(limit));
    }

    /** Each is a title and a width, with "=" between them. */
    private void addUnused(String titles) {
        for (String field : Text.words(titles, ' ')) {
            List<String> parts = Text.split(field, '=');
            fields.add(Field.blank(parts.getFirst(), Integer.parseInt(parts.getLast())));
        }
    }

    /** A limit of zero is a limit too. */
    private static String tres(Cap cap) {
        var limits = new StringJoiner(",");
        Optional.ofNullable(cap.cpus()).ifPresent(most -> limits.add("cpu=" + most));
        Optional.ofNullable(cap.gpus()).ifPresent(most -> limits.add("gres/gpu=" + most));
        Optional.ofNullable(cap.mebibytes())
                .ifPresent(most -> limits.add("mem=" + Units.SUITABLE.memory(new Memory(most))));
        Optional.ofNullable(cap.nodes()).ifPresent(most -> limits.add("node=" + most));
        return limits.toString();
    }

    private static String size(Site site) {
        Tres all = Tres.ofNodes(site.nodes());
        return "billing=%s,cpu=%<s,energy=0,fs/disk=0,gres/gpu=%s,mem=%s,node=%s,pages=0,vmem=0"
                .formatted(all.cpus(), all.gpus(), Units.SUITABLE.memory(all.memory()), all.nodes());
    }

    private static Optional<String> user(SacctmgrRow row) {
        return Optional.ofNullable(row.user());
    }

    private static Optional<Account> account(SacctmgrRow row) {
        return Optional.ofNullable(row.account());
    }

    private static Optional<Association> association(SacctmgrRow row) {
        return Optional.ofNullable(row.association());
    }

    private static Optional<Qos> qos(SacctmgrRow row) {
        return Optional.ofNullable(row.qos());
    }

    private static Optional<SacctmgrRow.Trackable> trackable(SacctmgrRow row) {
        return Optional.ofNullable(row.trackable());
    }

    private static Optional<Site> cluster(SacctmgrRow row) {
        return Optional.ofNullable(row.cluster());
    }
}

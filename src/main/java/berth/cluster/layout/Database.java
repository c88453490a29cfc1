package berth.cluster.layout;

import berth.cluster.Answer;
import berth.cluster.Question;
import berth.cluster.Values;
import berth.model.Account;
import berth.model.Cap;
import berth.model.Limits;
import berth.model.Memory;
import berth.model.Qos;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.model.User;
import berth.slurm.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The QOS and the user's own accounts, from Slurm's database. It holds only what the controller enforces.
 *
 * @param accounts the user's, the default first; none if any name will do, or they are not known
 * @param qos the default first; none if they are not known
 * @param parents for each account of the cluster, the one above it
 */
record Database(List<Account> accounts, List<Qos> qos, Map<String, String> parents) {
    static final Database UNKNOWN = new Database(List.of(), List.of(), Map.of());

    private static final List<String> QOS_FIELDS = List.of(
            "Name", "Priority", "MaxWall", "MaxSubmitPU", "MaxTRES", "MaxTRESPU", "MaxJobsPU", "GrpTRES", "GrpJobs");
    private static final List<String> OWN_FIELDS = List.of("Cluster", "Account", "DefaultAccount", "QOS", "DefaultQOS");
    private static final List<String> ACCOUNT_FIELDS =
            List.of("Cluster", "Account", "ParentName", "Share", "GrpTRES", "GrpJobs");
    private static final int HIGHEST_RANK = 1_000_000_000;

    /** The last is for the accounts' own rows, which are those with no user. */
    static List<Question> questions(String cluster, User user) {
        return List.of(
                question(QOS_FIELDS, "qos"),
                question(OWN_FIELDS, "user", "withassoc", "name=" + user.name(), "cluster=" + cluster),
                question(ACCOUNT_FIELDS, "assoc", "cluster=" + cluster, "user="));
    }

    /** From the answers to {@link #questions}. A site may keep the last from its users. */
    static Database read(List<Answer> answers, Configuration configuration, User user) {
        List<Qos> qos = rows(answers.get(0), QOS_FIELDS)
                .filter(row -> row.number("Priority").isPresent())
                .map(row -> qos(row, configuration.enforces("limits")))
                .sorted(Comparator.comparing(each -> !each.name().equals(Qos.NORMAL.name())))
                .toList();
        if (qos.isEmpty() || answers.get(1).ifGiven().isEmpty()) {
            return UNKNOWN;
        }
        Predicate<Row> here = row -> row.text("Cluster").equalsIgnoreCase(configuration.cluster());
        var general = new HashMap<String, Row>();
        var parents = new HashMap<String, String>();
        rows(answers.get(2), ACCOUNT_FIELDS).filter(here).forEach(row -> {
            general.put(row.text("Account"), row);
            parents.put(row.text("Account"), row.text("ParentName"));
        });
        // A user may have an association with one account for each partition.
        Map<String, List<Row>> own = rows(answers.get(1), OWN_FIELDS)
                .filter(here.and(_ -> configuration.enforces("associations")))
                .sorted(Comparator.comparing((Row row) -> !row.text("Account").equals(row.text("DefaultAccount")))
                        .thenComparing(row -> row.text("Account")))
                .collect(Collectors.groupingBy(row -> row.text("Account"), LinkedHashMap::new, Collectors.toList()));
        var accounts = new ArrayList<Account>();
        own.forEach((name, associations) -> {
            Optional<Row> account = Optional.ofNullable(general.get(name));
            accounts.add(new Account(
                    name,
                    Math.clamp(
                            account.flatMap(row -> row.number("Share"))
                                    .filter(shares -> shares <= HIGHEST_RANK)
                                    .orElse(1L),
                            1,
                            HIGHEST_RANK),
                    List.of(user.name()),
                    List.of(),
                    List.of(),
                    usable(associations, qos, configuration.enforces("qos")),
                    account.filter(_ -> configuration.enforces("limits"))
                            .map(row -> Limits.NONE.withInAll(row.cap("GrpTRES", "GrpJobs")))
                            .orElse(Limits.NONE)));
        });
        return new Database(accounts, qos, parents);
    }

    boolean isKnown() {
        return !qos.isEmpty();
    }

    Optional<Qos> qos(String name) {
        return qos.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    /** Those of the user's that a partition takes; empty if it has no such lists, or they cannot be judged. */
    Optional<List<String>> accountsAmong(List<String> allowed, List<String> denied) {
        return among(accounts.stream().map(Account::name).toList(), allowed, denied, this::lineage);
    }

    Optional<List<String>> qosAmong(List<String> allowed, List<String> denied) {
        return among(qos.stream().map(Qos::name).toList(), allowed, denied, List::of);
    }

    /** The account and those above it. From 23.02, naming an account in a partition names all below it. */
    private List<String> lineage(String account) {
        var lineage = new LinkedHashSet<String>();
        String next = account;
        while (next != null && lineage.add(next)) {
            next = parents.get(next);
        }
        return List.copyOf(lineage);
    }

    private static Optional<List<String>> among(
            List<String> known, List<String> allowed, List<String> denied, Function<String, List<String>> aliases) {
        boolean allowsAll = allowed.isEmpty() || allowed.contains("ALL");
        if (known.isEmpty() || (allowsAll && denied.isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(known.stream()
                .filter(name ->
                        allowsAll ? !denied.contains(name) : !Collections.disjoint(allowed, aliases.apply(name)))
                .toList());
    }

    /** The default first: the association's own, or else "normal". None stands for all, in the site's order. */
    private static List<String> usable(List<Row> associations, List<Qos> all, boolean enforced) {
        String usual = associations.getFirst().text("DefaultQOS");
        Set<String> granted = associations.stream()
                .flatMap(row -> Text.words(row.text("QOS"), ',').stream())
                .collect(Collectors.toSet());
        List<String> names = all.stream().map(Qos::name).toList();
        List<String> usable = names.stream()
                .filter(name -> !enforced || granted.contains(name))
                .sorted(Comparator.comparing(name -> !name.equals(usual)))
                .toList();
        return usable.equals(names) ? List.of() : usable;
    }

    private static Qos qos(Row row, boolean limited) {
        Qos plain = Qos.NORMAL
                .withName(row.text("Name"))
                .withPriority(Math.clamp(row.number("Priority").orElse(0L), 0, HIGHEST_RANK));
        return !limited
                ? plain
                : plain.with()
                        .maxTime(Times.tryParseLimit(row.text("MaxWall")).orElse(TimeLimit.UNLIMITED))
                        .maxSubmittedPerUser(row.number("MaxSubmitPU")
                                .map(count -> Math.clamp(count, 0, Integer.MAX_VALUE))
                                .orElse(null))
                        .perJob(row.cap("MaxTRES"))
                        .perUser(row.cap("MaxTRESPU", "MaxJobsPU"))
                        .inAll(row.cap("GrpTRES", "GrpJobs"))
                        .build();
    }

    private static Question question(List<String> fields, String... what) {
        return Question.aboutSettings(Stream.of(
                        List.of("sacctmgr", "--readonly", "--noheader", "--parsable2", "show"),
                        List.of(what),
                        List.of("format=" + String.join(",", fields)))
                .flatMap(List::stream)
                .toList());
    }

    private static Stream<Row> rows(Answer answer, List<String> fields) {
        return answer.ifGiven()
                .orElse("")
                .lines()
                .map(line -> Text.split(line, '|'))
                .filter(values -> values.size() == fields.size())
                .map(values -> new Row(fields, values));
    }

    private record Row(List<String> fields, List<String> values) {
        String text(String field) {
            return values.get(fields.indexOf(field));
        }

        Optional<Long> number(String field) {
            return Description.wholeNumber(text(field));
        }

        Cap cap(String resources, String jobs) {
            return cap(resources).withJobs(number(jobs).orElse(null));
        }

        /** Limits on one type of GPU, and on resources that berth does not count, are left to Slurm. */
        Cap cap(String resources) {
            Map<String, String> limits = Configuration.pairs(text(resources));
            Function<String, Optional<Long>> most = name -> Values.amount(limits.getOrDefault(name, ""));
            return new Cap(
                    null,
                    most.apply("cpu").orElse(null),
                    most.apply("gres/gpu").orElse(null),
                    most.apply("node").orElse(null),
                    most.apply("mem")
                            .map(bytes -> Memory.ofBytes(bytes).mebibytes())
                            .orElse(null));
        }
    }
}

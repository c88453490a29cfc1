package berth.dialect.control;

import static java.util.Objects.requireNonNull;

import berth.model.Caller;
import berth.model.Problem;
import berth.model.Text;
import berth.slurm.Counts;
import berth.slurm.Times;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the words of {@code scontrol create} or {@code update} say about a reservation, whatever the site holds. */
final class ReservationRequest {
    /** In the order in which Slurm lists them. */
    static final List<String> FLAGS =
            List.of("MAINT", "OVERLAP", "IGNORE_JOBS", "SPEC_NODES", "ALL_NODES", "STATIC", "PART_NODES");

    private static final String KEYS =
            "a[ccounts] d[uration] e[ndtime] fl[ags] nodecn[t] nodecount nodes p[artitionname] res[ervationname] s[tarttime] u[sers]";
    private static final String UNSUPPORTED_KEYS =
            "b[urstbuffer] comment corec[nt] corecount cpucnt cpucount fe[atures] g[roups] l[icenses] m[axstartdelay] skip tres w[atts]";
    private static final String SETTABLE_FLAGS = "m[aintenance] ov[erlap] i[gnore_jobs] st[atic_alloc] pa[rt_nodes]";
    private static final String UNSUPPORTED_FLAGS = """
            any_nodes daily first_cores flex hourly license_only magnetic no_hold_jobs_after purge_comp replace replace_down time_float user_delete
            weekday weekend weekly""";

    /** What Slurm makes of a reservation with no end. */
    private static final Duration WITHOUT_END = Duration.ofDays(365);

    private final Map<String, Assignment> said = new HashMap<>();
    private final String consequence;
    private final Optional<Instant> start;
    private final Optional<Instant> end;
    private final Optional<Duration> duration;
    private final List<String> flags;

    /** {@code consequence} ends each complaint. */
    ReservationRequest(Caller caller, List<Assignment> words, String consequence) {
        this.consequence = consequence;
        words.forEach(this::add);
        this.start = word("starttime").map(word -> moment(word, "start", caller));
        this.end = word("endtime").map(word -> moment(word, "end", caller));
        this.duration = word("duration")
                .map(word -> Times.tryParseLimit(word.value())
                        .filter(limit -> !word.value().matches("[0:-]+"))
                        .orElseThrow(() -> refused("Invalid duration " + word.text() + "."))
                        .duration()
                        .orElse(WITHOUT_END));
        this.flags = word("flags").map(word -> Text.words(word.value(), ',')).orElse(List.of()).stream()
                .map(this::flag)
                .toList();
    }

    void checkComplete() {
        if (start.isEmpty()) {
            throw refused("A start time must be given.");
        }
        if (end.isEmpty() && duration.isEmpty()) {
            throw refused("An end time or duration must be given.");
        }
        if (end.isPresent()
                && duration.isPresent()
                && Duration.between(start.get().plus(duration.get()), end.get())
                                .abs()
                                .toSeconds()
                        > 1) {
            throw refused("StartTime + Duration does not equal EndTime.");
        }
        if (end.filter(start.get()::isAfter).isPresent()) {
            throw refused("Start time cannot be after end time.");
        }
        if (nodes().isEmpty() && nodeCount().isEmpty() && partition().isEmpty()) {
            throw refused("CoreCnt, Nodes, NodeCnt, BurstBuffer, Licenses or Watts must be specified.");
        }
        if (users(List.of()).isEmpty() && accounts(List.of()).isEmpty()) {
            throw refused("Either Users/Groups and/or Accounts must be specified.");
        }
    }

    Optional<String> name() {
        return value("reservationname");
    }

    Optional<String> nodes() {
        return value("nodes");
    }

    Optional<Integer> nodeCount() {
        return value("nodecnt").or(() -> value("nodecount")).map(count -> Counts.positive("NodeCnt", count));
    }

    Optional<String> partition() {
        return value("partitionname");
    }

    Optional<Instant> start() {
        return start;
    }

    /** A reservation that is moved keeps its length. */
    Instant end(Instant begin, Duration length) {
        return end.orElseGet(() -> begin.plus(duration.map(
                        amount -> switch (requireNonNull(said.get("duration")).operator()) {
                            case ADD -> length.plus(amount);
                            case REMOVE -> length.minus(amount);
                            case SET, NONE -> amount;
                        })
                .orElse(length)));
    }

    List<String> users(List<String> before) {
        return word("users")
                .map(word -> changed(before, word.operator(), names(word)))
                .orElse(before);
    }

    List<String> accounts(List<String> before) {
        return word("accounts")
                .map(word -> changed(before, word.operator(), names(word)))
                .orElse(before);
    }

    /** As on Slurm, "Flags=" adds to those that there are. */
    List<String> flags(List<String> before) {
        boolean removes = word("flags")
                .filter(word -> word.operator() == Assignment.Operator.REMOVE)
                .isPresent();
        return changed(before, removes ? Assignment.Operator.REMOVE : Assignment.Operator.ADD, flags);
    }

    Problem refused(String fault) {
        return new Problem(fault + "  " + consequence);
    }

    private void add(Assignment word) {
        String key = Keyword.among(KEYS, word.key());
        if (key.isEmpty() && word.is(UNSUPPORTED_KEYS)) {
            throw refused(
                    "berth reserves whole nodes for users and accounts, and does not support " + word.text() + ".");
        }
        if (word.operator() == Assignment.Operator.NONE && !key.equals("reservationname")) {
            throw refused("Misformatted parameter '" + word.text() + "', most options have a parameter after '='.");
        }
        if (key.isEmpty()) {
            throw refused("Unknown parameter " + word.text() + ".");
        }
        boolean relative = word.operator() == Assignment.Operator.ADD || word.operator() == Assignment.Operator.REMOVE;
        if (relative && !List.of("users", "accounts", "flags", "duration").contains(key)) {
            throw refused("The +=/-= notation is not supported when updating " + key + ".");
        }
        if (word.operator() != Assignment.Operator.NONE) {
            said.put(key, word);
        }
    }

    private Optional<Assignment> word(String key) {
        return Optional.ofNullable(said.get(key));
    }

    private Optional<String> value(String key) {
        return word(key).map(Assignment::valueIfAny);
    }

    private List<String> names(Assignment word) {
        List<String> names = Text.words(word.value(), ',');
        if (names.stream().anyMatch(name -> name.startsWith("-"))) {
            throw refused(
                    "berth does not support leaving some out, as in " + word.text() + "; name those who may use it.");
        }
        return names;
    }

    private Instant moment(Assignment word, String which, Caller caller) {
        return word.moment(caller, "scontrol: error: Invalid " + which + " time " + word.text() + ".  " + consequence);
    }

    private String flag(String typed) {
        String flag = Keyword.among(SETTABLE_FLAGS, typed).toUpperCase(Locale.ROOT);
        if (!Keyword.among(UNSUPPORTED_FLAGS, Assignment.of(typed).key()).isEmpty()) {
            throw refused("berth does not support the flag " + Text.printable(typed)
                    + "; it has MAINT, OVERLAP and IGNORE_JOBS.");
        }
        return FLAGS.stream()
                .filter(flag::startsWith)
                .findFirst()
                .orElseThrow(() -> refused("Error parsing flags " + Text.printable(typed) + "."));
    }

    private static List<String> changed(List<String> before, Assignment.Operator operator, List<String> names) {
        Stream<String> after = switch (operator) {
            case ADD -> Stream.concat(before.stream(), names.stream());
            case REMOVE -> before.stream().filter(name -> !names.contains(name));
            case SET, NONE -> names.stream();
        };
        return after.distinct().toList();
    }
}

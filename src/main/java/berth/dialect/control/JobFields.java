package berth.dialect.control;

import berth.dialect.Refusals;
import berth.dialect.UnprefixedProblem;
import berth.model.Caller;
import berth.model.Job;
import berth.model.Mail;
import berth.model.Placement;
import berth.model.Problem;
import berth.model.Queueing;
import berth.model.Rejection;
import berth.model.Request;
import berth.model.Text;
import berth.model.TimeLimit;
import berth.slurm.Constraints;
import berth.slurm.Denial;
import berth.slurm.DependencyLists;
import berth.slurm.HostList;
import berth.slurm.JobText;
import berth.slurm.Times;
import berth.slurm.option.Notices;
import berth.slurm.option.QueueOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The fields that {@code scontrol update} can give a job. A value that Slurm's command would refuse is refused as it is
 * added. One that its controller would refuse is read only within the edit, so that the complaint names the job.
 */
final class JobFields {
    private static final String KEYS = """
            ac[count] arrayt[askthrottle] com[ment] cpuspert[ask] dea[dline] dep[endency] el[igibletime] endt[ime] exc[nodelist] fea[tures] gr[es]
            jobn[ame] mailt[ype] mailu[ser] mincpusn[ode] minmemoryc[pu] minmemoryn[ode] nam[e] nic[e] nodel[ist] numc[pus] numn[odes] numt[asks]
            ov[ersubscribe] par[tition] pri[ority] q[os] reqnodel[ist] reqnodes requ[eue] res[ervationname] sta[rttime] stde[rr] stdi[n] stdo[ut]
            tasksp[ernode] timel[imit] timem[in] trespernode wck[ey] workd[ir]""";

    private final Caller caller;
    private final Supplier<Job> current;
    private Optional<Function<Request, Request>> edit = Optional.empty();
    private Optional<Integer> throttle = Optional.empty();

    JobFields(Caller caller, Supplier<Job> current) {
        this.caller = caller;
        this.current = current;
    }

    Optional<Function<Request, Request>> edit() {
        return edit;
    }

    Optional<Integer> throttle() {
        return throttle;
    }

    void add(Assignment field) {
        String key = Keyword.among(KEYS, field.key());
        boolean wellFormed = switch (field.operator()) {
            case SET -> true;
            case ADD, REMOVE -> key.equals("timelimit");
            case NONE -> key.equals("nice");
        };
        if (key.isEmpty() || !wellFormed) {
            throw field.unsupported("give FIELD=VALUE; berth can change " + String.join(", ", Keyword.words(KEYS)));
        }
        if (key.equals("arraytaskthrottle")) {
            throttle = Optional.of(field.number("ArrayTaskThrottle", 0));
        } else {
            UnaryOperator<Request> next = editFor(key, field);
            edit = Optional.of(edit.map(earlier -> earlier.andThen(next)).orElse(next));
        }
    }

    private UnaryOperator<Request> editFor(String key, Assignment field) {
        String value = field.value();
        return switch (key) {
            case "jobname", "name" -> request -> request.withName(value);
            case "comment" -> request -> request.withComment(field.valueIfAny());
            case "wckey" -> request -> request.withWckey(field.valueIfAny());
            case "partition" -> request -> request.withPartitions(Text.words(value, ','));
            case "timelimit" -> with(timeLimit(field), Request::withTimeLimit);
            case "endtime" -> with(limitUntil(field.moment(caller, Assignment.NO_CHANGES)), Request::withTimeLimit);
            case "timemin" -> with(time("TimeMin", value), JobFields::withLeastTime);
            case "requeue" -> with(field.number("Requeue", 0) > 0, Request::withRequeue);
            case "workdir" -> with(caller.absolute(value), Request::withFolder);
            case "stdin", "stdout", "stderr" ->
                request ->
                        request.withStreams(redirected(request.streams(), key, value.isEmpty() ? "/dev/null" : value));
            case "mailtype" ->
                with(
                        mailEvents(field),
                        (request, events) -> request.withMail(new Mail(
                                events,
                                request.mail() == null ? null : request.mail().to())));
            case "mailuser" ->
                request -> request.withMail(new Mail(
                        request.mail() == null ? Set.of() : request.mail().events(), field.valueIfAny()));
            case "account" -> queueing(queueing -> queueing.withAccount(field.valueIfAny()));
            case "qos" -> queueing(queueing -> queueing.withQos(field.valueIfAny()));
            case "dependency" ->
                queueing(queueing ->
                        queueing.withDependencies(DependencyLists.parse(value).orElse(null)));
            case "nice" -> queueing(with(QueueOptions.nice(value), Queueing::withNice));
            case "priority" -> queueing(with(holdFor(field), Queueing::withHold));
            case "starttime", "eligibletime" ->
                queueing(with(field.moment(caller, Assignment.NO_CHANGES), Queueing::withBegin));
            case "deadline" -> queueing(with(field.moment(caller, Assignment.NO_CHANGES), Queueing::withDeadline));
            case "features" ->
                placement(placement -> placement.withConstraint(value.isEmpty() ? null : Constraints.parse(value)));
            case "reqnodelist", "nodelist" -> placement(with(hosts(value), Placement::withRequired));
            case "excnodelist" -> placement(with(hosts(value), Placement::withExcluded));
            case "reservationname" -> placement(placement -> placement.withReservation(field.valueIfAny()));
            default ->
                with(
                        ResourceFields.editFor(key, field),
                        (request, change) -> request.withResources(change.apply(request.resources())));
        };
    }

    /** Binds a value that has been read already. */
    static <T, V> UnaryOperator<T> with(V value, BiFunction<T, V, T> wither) {
        return target -> wither.apply(target, value);
    }

    private static UnaryOperator<Request> queueing(UnaryOperator<Queueing> change) {
        return request -> request.withQueueing(change.apply(request.queueing()));
    }

    private static UnaryOperator<Request> placement(UnaryOperator<Placement> change) {
        return request -> request.withPlacement(change.apply(request.placement()));
    }

    /** "TimeLimit=+5" is the same as "TimeLimit+=5". */
    private TimeLimit timeLimit(Assignment field) {
        boolean signed = field.value().startsWith("+") || field.value().startsWith("-");
        TimeLimit amount = time("TimeLimit", field.value().substring(signed ? 1 : 0));
        if (!signed && field.operator() == Assignment.Operator.SET) {
            return amount;
        }
        if (amount.minutes() == 0 && !field.value().matches("[+-]?[0:-]+")) {
            throw new Problem(
                    "only a time can be added to a limit or taken from it; for no limit, give TimeLimit=UNLIMITED");
        }
        long now = current.get().demand().timeLimit().minutes();
        if (now == 0) {
            throw new Problem("the job has no time limit to add to or take from; give one with TimeLimit=");
        }
        if (field.operator() == Assignment.Operator.ADD || field.value().startsWith("+")) {
            return new TimeLimit(now + amount.minutes());
        }
        // Zero would mean no limit at all.
        if (amount.minutes() >= now) {
            throw new Problem(
                    "TimeLimit decrement larger than current time limit (" + amount.minutes() + " > " + now + ")");
        }
        return new TimeLimit(now - amount.minutes());
    }

    private TimeLimit limitUntil(Instant end) {
        Job job = current.get();
        if (job.run() == null) {
            throw new UnprefixedProblem("Job is not running for job " + JobText.id(job));
        }
        if (end.isBefore(Instant.now().minusSeconds(1))) {
            throw new Problem("EndTime has passed; scancel ends a job now");
        }
        return new TimeLimit(Math.max(
                1, Math.ceilDiv(Duration.between(job.run().started(), end).toSeconds(), 60)));
    }

    private static Request withLeastTime(Request request, TimeLimit least) {
        if (request.timeLimit() != null && least.exceeds(request.timeLimit())) {
            throw new Denial(Denial.TIME_MIN, "raise TimeLimit first");
        }
        return request.withLeastTime(least);
    }

    private static TimeLimit time(String name, String text) {
        return Times.tryParseLimit(text)
                .orElseThrow(() -> new Problem(
                        "Invalid " + name + " value\ngive minutes (90), HH:MM:SS (1:30:00) or DAYS-HOURS (2-12)"));
    }

    private static Queueing.Hold holdFor(Assignment priority) {
        if (!priority.value().equals("0")) {
            throw priority.unsupported(
                    "berth works priorities out; use Nice=N or `scontrol top`, or Priority=0 to hold the job");
        }
        return Queueing.Hold.BY_ADMINISTRATOR;
    }

    /** Errors that went with the output go on doing so. */
    private static Request.Streams redirected(Request.@Nullable Streams old, String stream, String file) {
        if (old == null) {
            throw new Denial(
                    Refusals.reason(Rejection.Cause.NOT_BATCH), "the job uses its command's own input and output");
        }
        return switch (stream) {
            case "stdin" -> new Request.Streams(file, old.output(), old.error(), old.append());
            case "stdout" ->
                new Request.Streams(
                        old.input(), file, old.error().equals(old.output()) ? file : old.error(), old.append());
            default -> new Request.Streams(old.input(), old.output(), file, old.append());
        };
    }

    private static Set<Mail.Event> mailEvents(Assignment field) {
        try {
            return Notices.mailEvents(field.value(), unknown -> {
                throw new Problem(unknown);
            });
        } catch (Problem unknown) {
            throw new UnprefixedProblem("Invalid MailType: " + Text.printable(field.value())
                    + "\nscontrol: give what --mail-type takes, such as END,FAIL");
        }
    }

    private static List<String> hosts(String list) {
        return list.isEmpty()
                ? List.of()
                : HostList.expand(list).stream().distinct().toList();
    }
}
